#include "persistence/dynamodb/template_node.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_format.h"
#include "suggest/status_macros.h"
#include "suggest/text.h"
#include "suggest/yaml_tree.h"

namespace dowser::persistence {
namespace {

class TemplateConverter {
 public:
  TemplateConverter(std::string_view file, std::string_view text, TemplateNodes& nodes)
      : file_(file), text_(text), nodes_(nodes) {}

  // An alias gives the node it names, not a copy.
  const TemplateNode* Convert(const YamlNode& yaml) {
    if (yaml.type == YamlNode::Type::kNull) return nullptr;
    if (const auto done = converted_.find(&yaml); done != converted_.end()) return done->second;
    const TemplateNode* node = Untagged(yaml);
    if (const std::string function = FunctionOf(yaml); !function.empty()) {
      TemplateNode& call = nodes_.Add(TemplateNode::Type::kMap, *node);
      call.members.emplace_back(function, node);
      node = &call;
    }
    return converted_[&yaml] = node;
  }

 private:
  // A node's offset is that of its tag, if it has one.
  std::string FunctionOf(const YamlNode& yaml) const {
    constexpr std::string_view kBlanks = " \t\r\n";
    std::string_view source = text_.substr(yaml.offset);
    if (source.starts_with('&')) {
      source.remove_prefix(std::min(
          source.find_first_not_of(kBlanks, source.find_first_of(kBlanks)), source.size()));
    }
    if (!source.starts_with('!') || source.starts_with("!!")) return "";
    const std::string tag(source.substr(1, source.find_first_of(" \t\r\n[{") - 1));
    return tag.empty() || tag == "Ref" || tag == "Condition" ? tag : "Fn::" + tag;
  }

  const TemplateNode* Untagged(const YamlNode& yaml) {
    const TemplateNode place{.origin = absl::StrFormat("%s:%d", file_, yaml.line)};
    if (yaml.type == YamlNode::Type::kScalar) return nodes_.AddText(yaml.text, place);
    const bool is_map = yaml.type == YamlNode::Type::kMap;
    TemplateNode& node =
        nodes_.Add(is_map ? TemplateNode::Type::kMap : TemplateNode::Type::kList, place);
    for (const YamlNode* item : yaml.items) node.items.push_back(Convert(*item));
    for (const auto& [key, value] : yaml.members) {
      if (key->text != "<<") node.members.emplace_back(key->text, Convert(*value));
    }
    if (const YamlNode::Member* merged = yaml.Find("<<")) Merge(Convert(*merged->value), node);
    return &node;
  }

  static void Merge(const TemplateNode* from, TemplateNode& into) {
    if (from == nullptr) return;
    for (const TemplateNode* map : from->items.empty() ? std::vector{from} : from->items) {
      if (map == nullptr) continue;
      for (const auto& member : map->members) {
        if (std::ranges::count(into.members, member.first, &Member::first) == 0) {
          into.members.push_back(member);
        }
      }
    }
  }

  using Member = std::pair<std::string, const TemplateNode*>;

  const std::string_view file_;
  const std::string_view text_;
  TemplateNodes& nodes_;
  std::map<const YamlNode*, const TemplateNode*> converted_;
};

}  // namespace

const TemplateNode* TemplateNode::Find(std::string_view key) const {
  for (const auto& [name, value] : members) {
    if (name == key) return value;
  }
  return nullptr;
}

absl::Status TemplateNode::Error(std::string_view cause) const {
  return absl::InvalidArgumentError(absl::StrFormat("%s: %s", origin, Printable(cause)));
}

absl::Status TemplateNode::Unresolved(std::string_view what, std::string_view variable) const {
  return absl::NotFoundError(
      absl::StrFormat("%s: %s has no value here; give it one with --table-var %s=VALUE", origin,
                      Printable(what), Printable(ShellWord(variable))));
}

absl::StatusOr<const TemplateNode*> TemplateNodes::Parse(std::string_view file,
                                                         std::string_view text) {
  ASSIGN_OR_RETURN(const YamlTree tree, YamlTree::Parse(file, text));
  return TemplateConverter(file, text, *this).Convert(tree.root());
}

TemplateNode& TemplateNodes::Add(TemplateNode::Type type, const TemplateNode& place) {
  return nodes_.emplace_back(TemplateNode{type, place.origin});
}

const TemplateNode* TemplateNodes::AddText(std::string text, const TemplateNode& place) {
  TemplateNode& node = Add(TemplateNode::Type::kText, place);
  node.text = std::move(text);
  return &node;
}

}  // namespace dowser::persistence

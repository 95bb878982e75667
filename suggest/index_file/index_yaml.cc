#include "suggest/index_file/index_yaml.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "base/yaml_tree.h"
#include "suggest/index_file/index_yaml_layout.h"

namespace dowser::datastore {
namespace {

// Far above production's 100, so that such an index is reported, yet aliases cannot blow up.
constexpr size_t kMaxYamlColumns = 1000;

void ObjectToControls(std::string_view text, std::vector<Objection>& objections) {
  int line = 1;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\n') ++line;
    const std::string_view pair = text.substr(i, 2);
    const bool is_c1 = pair >= "\u0080" && pair <= "\u009f" && pair != "\u0085";
    if (is_c1 || (absl::ascii_iscntrl(c) && c != '\t' && c != '\n' && c != '\r')) {
      objections.push_back({line, "control characters are not allowed; remove them"});
      return;
    }
  }
}

class YamlIndexReader {
 public:
  YamlIndexReader(const YamlTree& tree, std::vector<Objection>& objections)
      : tree_(tree), objections_(objections) {}

  absl::StatusOr<std::vector<Index>> ReadAll() {
    std::vector<Index> indexes;
    const YamlNode& root = tree_.root();
    if (root.type == YamlNode::Type::kNull) {
      objections_.push_back({1, "the file is empty; write `indexes:` in it"});
      return indexes;
    }
    RETURN_IF_ERROR(tree_.CheckMap(root, "an index file", {"indexes", "application"}));
    if (const YamlNode::Member* application = root.Find("application")) {
      objections_.push_back({application->key->line, "`application` is not allowed; remove it"});
    }
    if (tree_.first_anchor_line() > 0) {
      objections_.push_back({tree_.first_anchor_line(), "anchors are not allowed; spell them out"});
    }
    if (tree_.first_tab_line() > 0) {
      objections_.push_back({tree_.first_tab_line(), "tabs are not allowed; type spaces"});
    }
    ASSIGN_OR_RETURN(const auto items, tree_.List(root.Find("indexes")));
    for (const YamlNode* item : items) {
      ASSIGN_OR_RETURN(indexes.emplace_back(), ReadIndex(*item));
    }
    return indexes;
  }

 private:
  absl::StatusOr<Index> ReadIndex(const YamlNode& node) {
    RETURN_IF_ERROR(tree_.CheckMap(node, "an index", {"kind", "ancestor", "properties"}));
    Index index;
    ASSIGN_OR_RETURN(index.kind, ReadName(node, "kind"));
    if (const YamlNode::Member* ancestor = node.Find("ancestor")) {
      ASSIGN_OR_RETURN(index.ancestor, tree_.Boolean(*ancestor));
      if (!ancestor->value->plain || !YamlMisreads(ancestor->value->text)) {
        Object(*ancestor, index.ancestor ? "yes" : "no");
      }
    }
    ASSIGN_OR_RETURN(const auto items, tree_.List(node.Find("properties")));
    if (items.size() > kMaxYamlColumns) return tree_.Error(node, "too many properties");
    for (const YamlNode* item : items) {
      ASSIGN_OR_RETURN(index.columns.emplace_back(), ReadColumn(*item));
    }
    if (std::ranges::any_of(index.columns, &IndexColumn::geospatial)) {
      for (const YamlNode* item : items) {
        const YamlNode::Member* direction = item->Find("direction");
        if (direction == nullptr) continue;
        objections_.push_back(
            {direction->key->line, "a geospatial index takes no `direction`; remove it"});
      }
    }
    return index;
  }

  absl::StatusOr<IndexColumn> ReadColumn(const YamlNode& node) {
    RETURN_IF_ERROR(
        tree_.CheckMap(node, "a property", {"name", "direction", "mode", "vectorConfig"}));
    IndexColumn column;
    ASSIGN_OR_RETURN(column.property, ReadName(node, "name"));
    if (node.members.size() > 2) {
      return tree_.Error(node, "a property takes only one of direction, mode and vectorConfig");
    }
    if (const YamlNode::Member* direction = node.Find("direction")) {
      ASSIGN_OR_RETURN(column.direction, ReadDirection(*direction));
    } else if (const YamlNode::Member* vector = node.Find("vectorConfig")) {
      ASSIGN_OR_RETURN(column.vector_dimension, ReadDimension(*vector->value));
    } else if (const YamlNode::Member* mode = node.Find("mode")) {
      if (mode->value->text != "geospatial") {
        return tree_.Error(*mode->key, "`mode` must be geospatial");
      }
      column.geospatial = true;
    }
    return column;
  }

  absl::StatusOr<std::string> ReadName(const YamlNode& node, std::string_view key) {
    const YamlNode::Member* member = node.Find(key);
    if (member == nullptr) return tree_.Error(node, absl::StrFormat("`%s` is missing", key));
    ASSIGN_OR_RETURN(std::string name, tree_.Text(*member));
    if (member->value->plain && YamlMisreads(name)) Object(*member, DoubleQuoted(name));
    return name;
  }

  absl::StatusOr<Direction> ReadDirection(const YamlNode::Member& member) {
    const std::string word = absl::AsciiStrToLower(member.value->text);
    const bool descending = word == "desc" || word == "descending";
    if (!descending && word != "asc" && word != "ascending") {
      return tree_.Error(*member.key, absl::StrFormat("`direction` must be asc or desc, not `%s`",
                                                      member.value->text));
    }
    if (word != member.value->text) Object(member, word);
    return descending ? Direction::kDescending : Direction::kAscending;
  }

  absl::StatusOr<int> ReadDimension(const YamlNode& node) {
    RETURN_IF_ERROR(tree_.CheckMap(node, "a vectorConfig", {"dimension", "flat"}));
    const YamlNode::Member* member = node.Find("dimension");
    int dimension = 0;
    if (member == nullptr || !absl::SimpleAtoi(member->value->text, &dimension) || dimension < 1) {
      return tree_.Error(node, "`dimension` must be a whole number above 0");
    }
    if (!member->value->plain) Object(*member, absl::StrCat(dimension));
    if (const YamlNode::Member* flat = node.Find("flat");
        flat == nullptr || flat->value->type != YamlNode::Type::kMap ||
        !flat->value->members.empty()) {
      objections_.push_back({member->key->line, "a vectorConfig needs exactly `flat: {}`"});
    }
    return dimension;
  }

  void Object(const YamlNode::Member& member, std::string_view better) {
    objections_.push_back(
        {member.key->line,
         absl::StrFormat(
             "write `%s: %s` for `%s: %s`", member.key->text, better, member.key->text,
             member.value->plain ? member.value->text : DoubleQuoted(member.value->text))});
  }

  const YamlTree& tree_;
  std::vector<Objection>& objections_;
};

std::string YamlFlowColumn(const IndexColumn& column) {
  std::string text = "{name: " + ToYamlScalar(column.property);
  if (column.vector_dimension > 0) {
    absl::StrAppend(&text, ", vectorConfig: {dimension: ", column.vector_dimension, ", flat: {}}");
  }
  if (column.geospatial) text += ", mode: geospatial";
  if (column.direction == Direction::kDescending) text += ", direction: desc";
  return text + "}";
}

}  // namespace

absl::Status ReadIndexYaml(IndexDocument& document) {
  ASSIGN_OR_RETURN(const YamlTree tree, YamlTree::Parse(document.file, document.text));
  ASSIGN_OR_RETURN(document.indexes, YamlIndexReader(tree, document.objections).ReadAll());
  ObjectToControls(document.text, document.objections);
  ReadYamlLayout(tree.root(), document);
  return absl::OkStatus();
}

std::string YamlListItem(const Index& index, const ListEnd& layout) {
  if (layout.flow) {
    std::vector<std::string> columns;
    columns.reserve(index.columns.size());
    for (const IndexColumn& column : index.columns) columns.push_back(YamlFlowColumn(column));
    return absl::StrFormat("{kind: %s, %sproperties: [%s]}", ToYamlScalar(index.kind),
                           index.ancestor ? "ancestor: yes, " : "", absl::StrJoin(columns, ", "));
  }
  const std::string item = ToYamlItem(index);
  const size_t properties = std::min(item.find("\n  - "), item.size() - 1) + 1;
  return Indented(item.substr(0, properties), layout.margin) +
         Indented(item.substr(properties), layout.margin + layout.inner_margin);
}

}  // namespace dowser::datastore

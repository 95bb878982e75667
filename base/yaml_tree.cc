#include "base/yaml_tree.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <sstream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/limits.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "base/utf8.h"
#include "base/views.h"

namespace dowser {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";
constexpr size_t kMaxQuotedLine = 100;

size_t EndOfQuoted(std::string_view text, size_t offset) {
  const char quote = text[offset];
  for (size_t i = offset + 1; i < text.size(); ++i) {
    const std::string_view next = text.substr(i, 2);
    if (quote == '"' ? next[0] == '\\' : next == "''") {
      ++i;
    } else if (next[0] == quote) {
      return i + 1;
    }
  }
  return std::string_view::npos;
}

// yaml-cpp names the token it missed; this adds what users most often did.
std::string LikelyCause(const std::string& message, std::string_view text, int line_number) {
  const std::vector<TextLine> lines = SplitLines(text);
  if (line_number < 1 || std::cmp_greater(line_number, lines.size())) return message;
  const TextLine& line = lines[line_number - 1];
  if (text.substr(line.begin, line.indent).find('\t') != std::string_view::npos) {
    return "YAML is indented with spaces, not tabs";
  }
  if (text.substr(line.begin, line.end - line.begin).find("\u00a0") != std::string_view::npos) {
    return "the line has a no-break space; type a plain one";
  }
  const bool syntax =
      message.starts_with("end of") || message.starts_with("illegal") || message == "unknown token";
  if (!syntax) return message;
  if (line.content.find('?') != std::string_view::npos &&
      line.content.find_first_of("[{") != std::string_view::npos) {
    return "put quotes around a value that has a ? inside brackets";
  }
  return absl::StrFormat("%s at `%s`; check the indentation and punctuation", message,
                         line.content.size() <= kMaxQuotedLine ? line.content : "this line");
}

// yaml-cpp keeps some 200 bytes for each open bracket before it reports the first.
absl::Status CheckSize(std::string_view file, std::string_view text) {
  if (text.size() > limits::kYamlBytes) {
    return ErrorAt(file, 1,
                   absl::StrFormat("the file is larger than %d MiB", limits::kYamlBytes >> 20));
  }
  constexpr int kFarTooDeep = 10'000;  // Brackets in strings are counted too.
  int line = 1;
  int depth = 0;
  for (const char c : text) {
    if (c == '\n') ++line;
    if (c == ']' || c == '}') depth = std::max(depth - 1, 0);
    if ((c == '[' || c == '{') && ++depth == kFarTooDeep)
      return ErrorAt(file, line, "nested too deeply");
  }
  return absl::OkStatus();
}

// Takes the word that `source` starts with, and the blanks after it.
std::string_view TakeWord(std::string_view& source) {
  const std::string_view word = source.substr(0, source.find_first_of(" \t\r\n[]{},"));
  source.remove_prefix(std::min(source.find_first_not_of(kBlanks, word.size()), source.size()));
  return word;
}

// Takes a node's anchor and tag, at which yaml-cpp's marks point, and returns the tag as written.
std::string_view TakeTag(std::string_view& source) {
  if (source.starts_with('&')) TakeWord(source);
  const std::string_view tag = source.starts_with('!') ? TakeWord(source) : "";
  if (source.starts_with('&')) TakeWord(source);
  return tag;
}

// yaml-cpp 0.7 gives the escapes \_ and \N as the single bytes of Latin-1.
std::string InUtf8(std::string_view value) {
  std::string text;
  for (size_t good = 0; (good = Utf8PrefixSize(value)) < value.size();
       value.remove_prefix(good + 1)) {
    text.append(value.substr(0, good)).append({'\xC2', value[good]});
  }
  return text.append(value);
}

// Mistakes that yaml-cpp reports late, as something else, or not at all.
absl::Status CheckForeignLines(std::string_view file, std::string_view text) {
  std::optional<size_t>
      block_indent;  // Of the line that opened a block scalar, which may hold code.
  for (const TextLine& line : SplitLines(text)) {
    if (block_indent && (line.content.empty() || line.indent > *block_indent)) continue;
    const std::string_view bare = View(
        absl::StripTrailingAsciiWhitespace(Absl(line.content.substr(0, line.content.find(" #")))));
    const std::string_view opening = bare.substr(0, bare.find_last_not_of("+-123456789") + 1);
    block_indent = opening.ends_with('|') || opening.ends_with('>') ? std::optional(line.indent)
                                                                    : std::nullopt;
    if (line.content.starts_with(line.indent == 0 ? "//" : "// ")) {
      return ErrorAt(file, line.number, "a YAML comment starts with #, not //");
    }
    if (line.indent == 0 && line.content.starts_with("<<<<<<<")) {
      return ErrorAt(file, line.number, "unresolved merge conflict");
    }
  }
  return absl::OkStatus();
}

}  // namespace

// Refuses by throwing, as the parser that calls it does.
class YamlTree::Builder final : public YAML::EventHandler {
 public:
  Builder(std::string_view text, YamlTree& tree)
      : text_(text), bom_size_(text.size() - WithoutBom(text).size()), tree_(tree) {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (!tree_.nodes_.empty()) throw YAML::ParserException(mark, "text after the document's end");
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    YamlNode& node = Start(mark, YamlNode::Type::kNull);
    // As a key it is a word, such as IAM's operator Null.
    const std::string_view word = text_.substr(node.offset, sizeof "null" - 1);
    if (AwaitsKey() && absl::EqualsIgnoreCase(Absl(word), "null")) {
      node.type = YamlNode::Type::kScalar;
      node.text = word;
    }
    Finish(mark, anchor, node);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw YAML::ParserException(mark, "an alias inside its anchor");
    Finish(mark, YAML::NullAnchor, *found->second);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    YamlNode& node = Start(mark, YamlNode::Type::kScalar);
    node.text = InUtf8(value);
    node.plain = tag == "?";
    std::string_view source = text_.substr(node.offset);
    TakeTag(source);
    if (source.starts_with('"') || source.starts_with('\'')) {
      const size_t size = EndOfQuoted(source, 0);
      if (size == std::string_view::npos)
        throw YAML::ParserException(mark, "this quote is never closed");
      LookForTab(text_.size() - source.size(), size);
    }
    Finish(mark, anchor, node);
  }

  // Looks at the text up to `end`, and passes over the `quoted` bytes after it.
  void LookForTab(size_t end, size_t quoted) {
    for (; looked_ < end && tree_.first_tab_line_ == 0; ++looked_) {
      if (text_[looked_] == '#' &&
          (looked_ <= bom_size_ || absl::ascii_isspace(text_[looked_ - 1]))) {
        looked_ = std::min(text_.find('\n', looked_), end);
      } else if (text_[looked_] == '\t') {
        tree_.first_tab_line_ =
            1 + static_cast<int>(std::ranges::count(text_.substr(0, looked_), '\n'));
      }
    }
    looked_ = end + quoted;
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    Open(mark, anchor, YamlNode::Type::kList, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    Open(mark, anchor, YamlNode::Type::kMap, style);
  }
  void OnSequenceEnd() override { Close(); }
  void OnMapEnd() override { Close(); }

 private:
  struct OpenNode {
    YamlNode* node;
    YAML::Mark mark;
    YAML::anchor_t anchor;
    const YamlNode* key = nullptr;  // Waiting for its value.
    std::set<std::string_view> keys;
  };

  bool AwaitsKey() const {
    return !open_.empty() && open_.back().node->type == YamlNode::Type::kMap &&
           open_.back().key == nullptr;
  }

  YamlNode& Start(const YAML::Mark& mark, YamlNode::Type type) {
    const size_t offset = std::min(bom_size_ + mark.pos, text_.size());
    std::string_view source = text_.substr(offset);
    return tree_.nodes_.emplace_back(
        YamlNode{type, mark.line + 1, offset, std::string(TakeTag(source))});
  }

  void Open(const YAML::Mark& mark, YAML::anchor_t anchor, YamlNode::Type type,
            YAML::EmitterStyle::value style) {
    if (open_.size() == limits::kDocumentNesting)
      throw YAML::ParserException(mark, "nested too deeply");
    YamlNode& node = Start(mark, type);
    node.flow = style == YAML::EmitterStyle::Flow;
    open_.push_back({&node, mark, anchor});
  }

  void Close() {
    const OpenNode closed = std::move(open_.back());
    open_.pop_back();
    Finish(closed.mark, closed.anchor, *closed.node);
  }

  void Finish(const YAML::Mark& mark, YAML::anchor_t anchor, const YamlNode& node) {
    if (anchor != YAML::NullAnchor) {
      anchors_[anchor] = &node;
      if (tree_.first_anchor_line_ == 0) tree_.first_anchor_line_ = node.line;
    }
    if (open_.empty()) return;
    OpenNode& parent = open_.back();
    if (parent.node->type == YamlNode::Type::kList) {
      parent.node->items.push_back(&node);
    } else if (parent.key != nullptr) {
      parent.node->members.push_back({std::exchange(parent.key, nullptr), &node});
    } else if (node.type != YamlNode::Type::kScalar) {
      throw YAML::ParserException(mark, "expected a key");
    } else if (!parent.keys.insert(node.text).second) {
      throw YAML::ParserException(mark, "`" + node.text + "` is given twice");
    } else {
      parent.key = &node;
    }
  }

  std::string_view text_;
  size_t bom_size_;
  size_t looked_ = 0;
  YamlTree& tree_;
  std::vector<OpenNode> open_;
  std::map<YAML::anchor_t, const YamlNode*> anchors_;
};

const YamlNode::Member* YamlNode::Find(std::string_view key) const {
  const auto found =
      std::ranges::find_if(members, [&](const Member& member) { return member.key->text == key; });
  return found == members.end() ? nullptr : &*found;
}

absl::StatusOr<YamlTree> YamlTree::Parse(std::string_view file, std::string_view text) {
  RETURN_IF_ERROR(CheckSize(file, text));
  RETURN_IF_ERROR(CheckPlainText(file, text));
  RETURN_IF_ERROR(CheckForeignLines(file, text));
  YamlTree tree;
  tree.file_ = file;
  try {
    std::istringstream stream{std::string(WithoutBom(text))};
    YAML::Parser parser(stream);
    Builder builder(text, tree);
    if (parser.HandleNextDocument(builder)) parser.HandleNextDocument(builder);
    builder.LookForTab(text.size(), 0);
  } catch (const YAML::Exception& error) {
    const int line = std::max(error.mark.line + 1, 1);
    return ErrorAt(file, line, LikelyCause(error.msg, text, line));
  }
  if (tree.nodes_.empty()) tree.nodes_.emplace_back();
  return tree;
}

absl::Status YamlTree::Error(const YamlNode& node, std::string_view cause) const {
  return ErrorAt(file_, node.line, cause);
}

absl::Status YamlTree::CheckMap(const YamlNode& node, std::string_view what,
                                const std::vector<std::string_view>& keys) const {
  const auto expected = [&] { return absl::StrJoin(keys, ", ", absl::StreamFormatter()); };
  if (node.type != YamlNode::Type::kMap) {
    return Error(node, absl::StrFormat("expected %s, with the keys: %s", what, expected()));
  }
  for (const YamlNode::Member& member : node.members) {
    if (std::ranges::count(keys, member.key->text) == 0) {
      return Error(*member.key, absl::StrFormat("unknown key `%s` in %s, which takes: %s",
                                                member.key->text, what, expected()));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> YamlTree::Text(const YamlNode::Member& member) const {
  if (!member.value->text.empty()) return member.value->text;
  return Error(*member.key, absl::StrFormat("`%s` needs one value", member.key->text));
}

absl::StatusOr<bool> YamlTree::Boolean(const YamlNode::Member& member) const {
  const std::string word = absl::AsciiStrToLower(member.value->text);
  if (word == "yes" || word == "true" || word == "on" || word == "y") return true;
  if (word == "no" || word == "false" || word == "off" || word == "n") return false;
  return Error(*member.key, absl::StrFormat("`%s` must be yes or no", member.key->text));
}

absl::StatusOr<std::span<const YamlNode* const>> YamlTree::List(
    const YamlNode::Member* member) const {
  if (member == nullptr) return std::span<const YamlNode* const>();
  if (member->value->type != YamlNode::Type::kList &&
      member->value->type != YamlNode::Type::kNull) {
    return Error(*member->key, absl::StrFormat("`%s` must be a list, with \"- \" before each item",
                                               member->key->text));
  }
  return std::span<const YamlNode* const>(member->value->items);
}

size_t EndOfYamlFlow(std::string_view text, size_t offset) {
  int depth = 0;
  bool in_word = false;  // Where a quote is an ordinary character.
  for (size_t i = offset; i < text.size();) {
    const char c = text[i];
    if ((c == '"' || c == '\'') && !in_word) {
      i = EndOfQuoted(text, i);
    } else if (c == '#' && i > 0 && absl::ascii_isspace(text[i - 1])) {
      i = text.find('\n', i);
    } else {
      if (c == '[' || c == '{') ++depth;
      if (c == ']' || c == '}') --depth;
      if (!absl::ascii_isspace(c)) in_word = std::string_view("[]{},:").find(c) == text.npos;
      ++i;
    }
    if (depth == 0) return i;
  }
  return std::string_view::npos;
}

}  // namespace dowser

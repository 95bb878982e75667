#include "persistence/silences.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/os/files.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "base/yaml_tree.h"
#include "persistence/config_file.h"
#include "suggest/datastore/index.h"
#include "suggest/rules.h"

namespace dowser::persistence {
namespace {

std::vector<std::string> SilenceMembers(const Silence& silence, std::string_view reason) {
  std::vector<std::string> members;
  const auto add = [&](const char* key, std::string_view value) {
    if (!value.empty()) members.push_back(absl::StrCat(key, ": ", datastore::ToYamlScalar(value)));
  };
  add("rule", silence.rule);
  add("subject", silence.subject);
  add("id", silence.id);
  add("reason", reason);
  return members;
}

// That of the first item below the list's key, or else that of the key.
size_t IndentOfSilences(const std::vector<TextLine>& lines, const YamlNode::Member& list) {
  const auto key = lines.begin() + (list.key->line - 1);
  if (list.value->items.empty()) return key->indent;
  const auto item = std::find_if(
      key + 1, lines.end(), [](const TextLine& line) { return line.content.starts_with('-'); });
  return item == lines.end() ? key->indent : item->indent;
}

void InsertSilence(const YamlNode& root, const std::vector<std::string>& members,
                   std::string& text) {
  const YamlNode::Member* list = root.Find("silence");
  if (list != nullptr && list->value->flow) {
    const char* separator = list->value->items.empty() ? "" : ", ";
    text.insert(list->value->offset + 1,
                absl::StrCat("{", absl::StrJoin(members, ", "), "}", separator));
    return;
  }
  const std::string line_break = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  if (!WithoutBom(text).empty() && !text.ends_with('\n')) text += line_break;
  const std::vector<TextLine> lines = SplitLines(text);
  const auto item = [&](const std::string& margin) {
    return absl::StrCat(margin, "- ", absl::StrJoin(members, line_break + margin + "  "),
                        line_break);
  };
  if (list != nullptr) {
    const std::string margin(IndentOfSilences(lines, *list), ' ');
    text.insert(lines[list->key->line - 1].end, item(margin));
    return;
  }
  const std::string margin(root.members.empty() ? 0 : lines[root.members[0].key->line - 1].indent,
                           ' ');
  absl::StrAppend(&text, margin, "silence:", line_break, item(margin));
}

}  // namespace

absl::StatusOr<std::string> WithSilence(const std::string& file, std::string text,
                                        const Silence& silence, std::string_view reason) {
  if (std::ranges::count(kRules, silence.rule, &Rule::name) == 0) {
    return absl::InvalidArgumentError("there is no rule " + DoubleQuoted(silence.rule));
  }
  ASSIGN_OR_RETURN(const Config before, ParseConfig(file, text));
  ASSIGN_OR_RETURN(const YamlTree tree, YamlTree::Parse(file, text));
  const std::vector<std::string> members = SilenceMembers(silence, reason);
  InsertSilence(tree.root(), members, text);

  std::vector<Silence> expected = before.advice.silences;
  expected.insert(expected.begin(), silence);
  const absl::StatusOr<Config> after = ParseConfig(file, text);
  if (after.ok() && after->advice.silences == expected) return text;
  return absl::FailedPreconditionError(
      absl::StrCat(file, ": Dowser cannot edit its layout; add this to `silence` by hand: {",
                   absl::StrJoin(members, ", "), "}"));
}

absl::StatusOr<std::string> WriteSilence(const Silence& silence, std::string_view reason) {
  ASSIGN_OR_RETURN(const Config config, LoadNearestConfig());
  const std::string file = config.file.empty() ? "dowser.yaml" : config.file.string();
  std::string before;
  if (!config.file.empty()) {
    ASSIGN_OR_RETURN(before, os::ReadFile(file));
  }
  ASSIGN_OR_RETURN(const std::string after, WithSilence(file, std::move(before), silence, reason));
  RETURN_IF_ERROR(os::ReplaceFile(file, after));
  return file;
}

}  // namespace dowser::persistence

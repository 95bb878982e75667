#include "suggest/datastore/production_errors.h"

#include <algorithm>
#include <array>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/views.h"

namespace dowser::datastore {
namespace {

constexpr std::string_view kRefusal = "no matching index found";
constexpr size_t kMaxMessageBytes = size_t{32} * 1024;
// Production may say a sentence or two before the first index.
constexpr int kMaxOpeningLines = 3;

constexpr std::array<std::string_view, 8> kIndexKeys = {
    "- kind:",    "ancestor:",     "properties:", "- name:",
    "direction:", "vectorConfig:", "dimension:",  "flat:"};

// The first key in `line` and its offset, or npos.
std::pair<size_t, std::string_view> FirstIndexKey(std::string_view line) {
  std::pair<size_t, std::string_view> first = {std::string_view::npos, ""};
  for (const std::string_view key : kIndexKeys) first = std::min(first, {line.find(key), key});
  return first;
}

// Without quotes, and without whatever of the log follows it.
std::string LoggedValue(std::string_view text) {
  text = View(absl::StripLeadingAsciiWhitespace(Absl(text)));
  if (text.starts_with('"') || text.starts_with('\'')) {
    return std::string(text.substr(1, text.find(text[0], 1) - 1));
  }
  text = text.substr(0, std::min(text.find_first_of("\"'\t"), text.find("  ")));
  return std::string(absl::StripTrailingAsciiWhitespace(Absl(text)));
}

void TakeIndexKey(std::string_view key, const std::string& value, std::vector<Index>& indexes) {
  if (key == "- kind:") indexes.push_back({value});
  if (indexes.empty()) return;
  Index& index = indexes.back();
  if (key == "ancestor:") index.ancestor = value.starts_with("yes") || value.starts_with("true");
  if (key == "- name:") index.columns.push_back({value});
  if (index.columns.empty()) return;
  IndexColumn& column = index.columns.back();
  if (key == "direction:" && value.starts_with("desc")) column.direction = Direction::kDescending;
  if (key == "dimension:" && !absl::SimpleAtoi(value, &column.vector_dimension)) index.kind.clear();
}

std::vector<Index> IndexesInMessage(std::string_view message) {
  const std::string text = absl::StrReplaceAll(
      Absl(message), {{"\\\\n", "\n"}, {"\\n", "\n"}, {"#012", "\n"}, {"\\r", ""}, {"\\\"", "\""}});
  std::vector<Index> indexes;
  int opening_lines = 0;
  for (const absl::string_view whole : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
    std::string_view line = View(whole);
    auto [at, key] = FirstIndexKey(line);
    if (at == std::string_view::npos && (!indexes.empty() || ++opening_lines > kMaxOpeningLines))
      break;
    while (at != std::string_view::npos) {
      line.remove_prefix(at + key.size());
      const auto next = FirstIndexKey(line);
      TakeIndexKey(key, LoggedValue(line.substr(0, next.first)), indexes);
      std::tie(at, key) = next;
    }
  }
  std::erase_if(indexes, [](const Index& index) {
    return index.kind.empty() || index.columns.empty() ||
           std::ranges::count(index.columns, "", &IndexColumn::property) > 0;
  });
  return indexes;
}

}  // namespace

ProductionErrors ReadProductionErrors(std::string_view log) {
  ProductionErrors errors;
  const std::string lower = absl::AsciiStrToLower(Absl(log));
  int line = 1;
  size_t counted = 0;
  for (size_t at = lower.find(kRefusal); at != std::string::npos;) {
    const size_t next = lower.find(kRefusal, at + 1);
    line += std::ranges::count(log.substr(counted, at - counted), '\n');
    counted = at;
    const std::vector<Index> found =
        IndexesInMessage(log.substr(at, std::min(next - at, kMaxMessageBytes)));
    if (found.empty()) errors.lines_without_index.push_back(line);
    errors.indexes.insert(errors.indexes.end(), found.begin(), found.end());
    at = next;
  }
  return errors;
}

}  // namespace dowser::datastore

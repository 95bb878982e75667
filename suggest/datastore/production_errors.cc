#include "suggest/datastore/production_errors.h"

#include <algorithm>
#include <array>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/views.h"
#include "suggest/datastore/log_escapes.h"

namespace dowser::datastore {
namespace {

constexpr size_t kMaxMessageBytes = size_t{16} * 1024;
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

// Without quotes, and without whatever of the log follows it. On a line of its own, a name may have
// spaces.
std::string LoggedValue(std::string_view text, bool has_own_line) {
  text = View(absl::StripLeadingAsciiWhitespace(Absl(text)));
  if (text.starts_with('"') || text.starts_with('\'')) {
    const size_t end = text.find(text[0], 1);
    return end == std::string_view::npos ? "" : std::string(text.substr(1, end - 1));
  }
  const size_t markup = text.find_first_of("\"'`\t<>[]{}(),;|*\\");
  text = text.substr(0, std::min(markup, text.find(has_own_line ? "  " : " ")));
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

std::vector<Index> IndexesInYaml(const std::string& message) {
  // A viewer may have wrapped a line at any space.
  std::string text = message;
  for (const std::string_view end : {"kind:", "name:", "direction:", "ancestor:", " -", "\n-"}) {
    for (size_t at = 0; (at = text.find(end, at)) != std::string::npos;) {
      at += end.size();
      const size_t next = std::min(text.find_first_not_of(" \r\n", at), text.size());
      text.replace(at, next - at, next > at ? " " : "");
    }
  }
  std::vector<Index> indexes;
  int opening_lines = 0;
  for (const absl::string_view whole : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
    std::string_view line = View(whole);
    auto [at, key] = FirstIndexKey(line);
    if (at == std::string_view::npos && (!indexes.empty() || ++opening_lines > kMaxOpeningLines))
      break;
    for (bool is_first = true; at != std::string_view::npos; is_first = false) {
      line.remove_prefix(at + key.size());
      const auto next = FirstIndexKey(line);
      TakeIndexKey(
          key,
          LoggedValue(line.substr(0, next.first), is_first || next.first != std::string_view::npos),
          indexes);
      std::tie(at, key) = next;
    }
  }
  return indexes;
}

std::string XmlAttribute(std::string_view tag, const std::string& name) {
  const size_t at = tag.find(name + "=");
  return at == std::string_view::npos
             ? ""
             : LoggedValue(tag.substr(at + name.size() + 1), /*has_own_line=*/false);
}

// App Engine's Java library gives the perfect index, and then perhaps a smaller one.
std::vector<Index> IndexesInXml(std::string_view message) {
  constexpr size_t kLongestOpening = 1000;
  const size_t begin = message.find("<datastore-index");
  const size_t end = message.find("</datastore-index>", begin);
  if (begin > kLongestOpening || end == std::string_view::npos) return {};
  std::vector<Index> indexes;
  for (const absl::string_view piece :
       absl::StrSplit(Absl(message.substr(begin, end - begin)), '<')) {
    const std::string_view tag = View(piece.substr(0, piece.find('>')));
    const auto take = [&](std::string_view key, const std::string& name) {
      TakeIndexKey(key, XmlAttribute(tag, name), indexes);
    };
    if (tag.starts_with("datastore-index") && !tag.starts_with("datastore-indexes")) {
      take("- kind:", "kind");
      take("ancestor:", "ancestor");
    } else if (tag.starts_with("property")) {
      take("- name:", "name");
      take("direction:", "direction");
    }
  }
  return indexes;
}

std::vector<Index> IndexesInMessage(const std::string& message) {
  std::vector<Index> indexes = IndexesInYaml(message);
  if (indexes.empty()) indexes = IndexesInXml(message);
  const auto is_cut = [](const std::string& name) {
    return name.empty() || name.ends_with("...") || name.ends_with("…");
  };
  std::erase_if(indexes, [&](const Index& index) {
    return is_cut(index.kind) || index.columns.empty() ||
           std::ranges::any_of(index.columns, is_cut, &IndexColumn::property);
  });
  return indexes;
}

// Where "no matching index found" may start, however its spaces are written.
size_t NextRefusal(std::string_view lower, size_t from) {
  constexpr size_t kLookedAt = 80;
  for (size_t at = from; (at = lower.find("matching", at)) != std::string_view::npos; ++at) {
    std::string words = WithoutLogEscapes(lower.substr(at, kLookedAt));
    std::erase_if(words, absl::ascii_isspace);
    if (words.starts_with("matchingindexfound")) return at;
  }
  return std::string_view::npos;
}

}  // namespace

ProductionErrors ReadProductionErrors(std::string_view log) {
  ProductionErrors errors;
  const std::string lower = absl::AsciiStrToLower(Absl(log));
  int line = 1;
  size_t counted = 0;
  for (size_t at = NextRefusal(lower, 0); at != std::string::npos;) {
    const size_t next = NextRefusal(lower, at + 1);
    line += std::ranges::count(log.substr(counted, at - counted), '\n');
    counted = at;
    const std::vector<Index> found =
        IndexesInMessage(WithoutLogEscapes(log.substr(at, std::min(next - at, kMaxMessageBytes))));
    if (found.empty()) errors.lines_without_index.push_back(line);
    errors.indexes.insert(errors.indexes.end(), found.begin(), found.end());
    at = next;
  }
  return errors;
}

}  // namespace dowser::datastore

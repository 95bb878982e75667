#include "suggest/datastore/index.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/text.h"
#include "base/views.h"

namespace dowser::datastore {
namespace {

bool MadeOf(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

// Integers in any base, floats, base-60 numbers and timestamps.
bool LooksNumeric(std::string_view name) {
  if (name.starts_with('+') || name.starts_with('-')) name.remove_prefix(1);
  const std::string lower = absl::AsciiStrToLower(Absl(name));
  if (lower == ".inf" || lower == ".nan") return true;
  if (lower.starts_with("0x")) return MadeOf(lower.substr(2), "0123456789abcdef_");
  if (lower.starts_with("0b")) return MadeOf(lower.substr(2), "01_");
  if (!MadeOf(name.substr(0, 1), "0123456789.")) return false;
  if (name.size() >= 10 && name[4] == '-') return MadeOf(lower, "0123456789-+:.tz ");
  const std::string digits = absl::StrReplaceAll(lower, {{"e+", "e"}, {"e-", "e"}});
  return MadeOf(digits, "0123456789_:.e") && std::ranges::count(digits, '.') <= 1 &&
         std::ranges::count(digits, 'e') <= 1 && !digits.ends_with('e');
}

}  // namespace

std::span<const IndexColumn> DeployedColumns(const Index& index) {
  const std::span<const IndexColumn> columns = index.columns;
  const bool implied = !columns.empty() && columns.back().property == kKeyProperty &&
                       columns.back().direction == Direction::kAscending;
  return columns.first(columns.size() - (implied ? 1 : 0));
}

Index AsDeployed(Index index) {
  index.columns.resize(DeployedColumns(index).size());
  return index;
}

bool YamlMisreads(std::string_view name) {
  static constexpr std::array<std::string_view, 28> kWords = {
      "y",  "Y",     "n",     "N",    "yes",  "Yes",  "YES",  "no",   "No",   "NO",
      "on", "On",    "ON",    "off",  "Off",  "OFF",  "true", "True", "TRUE", "false",
      "~",  "False", "FALSE", "null", "Null", "NULL", "=",    "<<"};
  return std::ranges::find(kWords, name) != kWords.end() || LooksNumeric(name);
}

std::string ToYamlScalar(std::string_view name) {
  const auto inner = [](char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '.' || c == '-';
  };
  // YAML libraries disagree on whether the likes of _1 are numbers.
  const size_t first = name.find_first_not_of('_');
  const bool plain = first != std::string_view::npos && absl::ascii_isalpha(name[first]) &&
                     std::ranges::all_of(name, inner) && !YamlMisreads(name);
  return plain ? std::string(name) : DoubleQuoted(name);
}

std::string ToYamlItem(const Index& index) {
  std::string item = absl::StrCat("- kind: ", ToYamlScalar(index.kind), "\n");
  if (index.ancestor) item += "  ancestor: yes\n";
  if (!index.columns.empty()) item += "  properties:\n";
  for (const IndexColumn& column : index.columns) {
    absl::StrAppend(&item, "  - name: ", ToYamlScalar(column.property), "\n");
    if (column.vector_dimension > 0) {
      absl::StrAppend(&item, "    vectorConfig:\n      dimension: ", column.vector_dimension,
                      "\n      flat: {}\n");
    } else if (column.geospatial) {
      item += "    mode: geospatial\n";
    } else if (column.direction == Direction::kDescending) {
      item += "    direction: desc\n";
    }
  }
  return item;
}

std::string Describe(const Index& index) {
  std::vector<std::string> parts;
  if (index.ancestor) parts.emplace_back("ancestor");
  for (const IndexColumn& column : index.columns) {
    std::string part = (column.direction == Direction::kDescending ? "-" : "") + column.property;
    if (column.vector_dimension > 0) absl::StrAppend(&part, " vector ", column.vector_dimension);
    if (column.geospatial) part += " geospatial";
    parts.push_back(std::move(part));
  }
  return Printable(absl::StrCat(index.kind, "(", absl::StrJoin(parts, ", "), ")"));
}

std::string Describe(const std::vector<Index>& indexes) {
  return absl::StrJoin(indexes, " and ",
                       [](std::string* out, const Index& index) { *out += Describe(index); });
}

std::string DescribeFirstFew(const std::vector<Index>& indexes) {
  constexpr size_t kNamed = 3;
  const size_t named = std::min(indexes.size(), kNamed);
  std::string text;
  for (size_t i = 0; i < named; ++i)
    absl::StrAppend(&text, i == 0 ? "" : ", ", Describe(indexes[i]));
  if (named < indexes.size()) absl::StrAppend(&text, " and ", indexes.size() - named, " more");
  return text;
}

}  // namespace dowser::datastore

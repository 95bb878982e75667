#pragma once

// A key's text with its values left out, such as ORG#{orgId}#USER#{?}. In braces stands the
// attribute that holds the same value, or else one of the placeholders below.

#include <string>
#include <string_view>
#include <vector>

namespace dowser::dynamodb {

inline constexpr std::string_view kAnyValue = "?";
inline constexpr std::string_view kStateValue = "?state";  // Such as OPEN.
inline constexpr std::string_view kDateValue = "?date";
inline constexpr std::string_view kWordValue = "?WORD";  // One word in capitals, and no more.

// For the keys that a fix proposes: a number from 0 to 9, by a hash of the item's key.
inline constexpr std::string_view kShardValue = "shard";

inline std::string Placeholder(std::string_view name) { return "{" + std::string(name) + "}"; }

// What stands in each pair of braces, in order.
inline std::vector<std::string> PlaceholdersOf(std::string_view text) {
  std::vector<std::string> names;
  for (size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{', open)) {
    ++open;
    names.emplace_back(text.substr(open, text.find('}', open) - open));
  }
  return names;
}

// With nothing in the braces.
inline std::string LabelsOf(std::string_view text) {
  std::string labels;
  bool in_braces = false;
  for (const char c : text) {
    in_braces &= c != '}';
    if (!in_braces) labels += c;
    in_braces |= c == '{';
  }
  return labels;
}

// The text before the first value.
inline std::string_view FixedPrefixOf(std::string_view text) {
  return text.substr(0, text.find('{'));
}

}  // namespace dowser::dynamodb

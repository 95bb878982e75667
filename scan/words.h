#pragma once

// Whole words in source text, names in the tables' lists, and the pieces of paths.

#include <algorithm>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"

namespace dowser::scan {

inline bool IsWordCharacter(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

// Whether `accept` holds for a place in `text` where `word` stands whole. It is given the text
// before and after.
template <typename Accept>
bool HasWord(std::string_view text, std::string_view word, Accept accept) {
  if (word.empty()) return false;
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::string_view before = text.substr(0, at);
    const std::string_view after = text.substr(at + word.size());
    if (!before.empty() && IsWordCharacter(before.back())) continue;
    if (!after.empty() && IsWordCharacter(after.front())) continue;
    if (accept(before, after)) return true;
  }
  return false;
}

inline bool Anywhere(std::string_view /*before*/, std::string_view /*after*/) { return true; }

// Whether `name` is among `names`, which are separated by spaces.
inline bool IsOneOf(std::string_view name, std::string_view names) {
  return HasWord(names, name, [](std::string_view before, std::string_view after) {
    return (before.empty() || before.back() == ' ') && (after.empty() || after.front() == ' ');
  });
}

// Calls `visit` with each piece of `text` between separators, but not with empty ones.
template <typename Visit>
void ForEachPiece(std::string_view text, char separator, Visit visit) {
  while (!text.empty()) {
    const size_t length = std::min(text.find(separator), text.size());
    if (length > 0) visit(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
}

// What follows the last separator, or all of `text`.
inline std::string_view LastPiece(std::string_view text, char separator) {
  return text.substr(text.rfind(separator) + 1);
}

// What precedes the last separator, or nothing.
inline std::string_view WithoutLastPiece(std::string_view text, char separator) {
  const size_t at = text.rfind(separator);
  return text.substr(0, at == std::string_view::npos ? 0 : at);
}

inline std::string PathIn(std::string_view folder, std::string_view name) {
  std::string path(folder);
  return path.append(folder.empty() ? "" : "/").append(name);
}

// Whether `path` is `folder` or lies below it. Every path lies below the empty one.
inline bool IsWithin(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (folder.empty() || path.size() == folder.size() || path[folder.size()] == '/');
}

}  // namespace dowser::scan

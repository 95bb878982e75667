#pragma once

// Most names and values are a few bytes long, and a call of memcmp or memcpy costs more than the
// work. Up to 16 bytes are covered by two words, which may overlap.

#include <cstdint>
#include <cstring>
#include <string_view>

namespace dowser {

// The same as ==.
[[gnu::always_inline]] inline bool IsSameName(std::string_view a, std::string_view b) {
  const size_t size = a.size();
  if (size != b.size()) return false;
  const auto ends_match = [&](size_t word) {
    return std::memcmp(a.data(), b.data(), word) == 0 &&
           std::memcmp(a.data() + size - word, b.data() + size - word, word) == 0;
  };
  if (size > 16) return a == b;
  if (size >= 8) return ends_match(8);
  if (size >= 4) return ends_match(4);
  return size == 0 || (a[0] == b[0] && a[size / 2] == b[size / 2] && a[size - 1] == b[size - 1]);
}

[[gnu::always_inline]] inline void CopyBytes(std::string_view from, char* to) {
  const size_t size = from.size();
  const auto copy_ends = [&](size_t word) {
    std::memcpy(to, from.data(), word);
    std::memcpy(to + size - word, from.data() + size - word, word);
  };
  if (size > 16) {
    std::memcpy(to, from.data(), size);
  } else if (size >= 8) {
    copy_ends(8);
  } else if (size >= 4) {
    copy_ends(4);
  } else if (size > 0) {
    copy_ends(1);
    to[size / 2] = from[size / 2];
  }
}

}  // namespace dowser

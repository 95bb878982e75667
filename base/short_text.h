#pragma once

// Most names and values are a few bytes long, and a call of memcmp or memcpy costs more than the
// work. Up to 16 bytes are covered by two words, which may overlap.

#include <cstddef>
#include <cstring>
#include <string_view>

namespace dowser {

namespace short_text {

template <size_t Word>
[[gnu::always_inline]] inline bool EndsMatch(const char* a, const char* b, size_t size) {
  return std::memcmp(a, b, Word) == 0 && std::memcmp(a + size - Word, b + size - Word, Word) == 0;
}

template <size_t Word>
[[gnu::always_inline]] inline void CopyEnds(const char* from, char* to, size_t size) {
  std::memcpy(to, from, Word);
  std::memcpy(to + size - Word, from + size - Word, Word);
}

}  // namespace short_text

// The same as ==.
[[gnu::always_inline]] inline bool IsSameName(std::string_view a, std::string_view b) {
  const size_t size = a.size();
  if (size != b.size()) return false;
  if (size > 16) return a == b;
  if (size >= 8) return short_text::EndsMatch<8>(a.data(), b.data(), size);
  if (size >= 4) return short_text::EndsMatch<4>(a.data(), b.data(), size);
  return size == 0 || (a[0] == b[0] && a[size / 2] == b[size / 2] && a[size - 1] == b[size - 1]);
}

// The same as compare(). Most names differ in their first bytes.
[[gnu::always_inline]] inline int CompareNames(std::string_view a, std::string_view b) {
  if (a.empty() || b.empty() || a[0] == b[0]) return a.compare(b);
  return static_cast<unsigned char>(a[0]) - static_cast<unsigned char>(b[0]);
}

[[gnu::always_inline]] inline void CopyBytes(std::string_view from, char* to) {
  const size_t size = from.size();
  if (size > 16) {
    std::memcpy(to, from.data(), size);
  } else if (size >= 8) {
    short_text::CopyEnds<8>(from.data(), to, size);
  } else if (size >= 4) {
    short_text::CopyEnds<4>(from.data(), to, size);
  } else if (size > 0) {
    short_text::CopyEnds<1>(from.data(), to, size);
    to[size / 2] = from[size / 2];
  }
}

}  // namespace dowser

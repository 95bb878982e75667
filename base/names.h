#pragma once

#include <string_view>

namespace dowser {

// The same as ==, for a search among names: their first letters spare most calls of memcmp.
inline bool IsSameName(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.empty() || a[0] == b[0]) && a == b;
}

}  // namespace dowser

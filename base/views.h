#pragma once

// Debian's Abseil has a string_view of its own. Our code uses the standard one, which
// absl::StrFormat accepts, and converts for Abseil's other functions.

#include <string_view>

#include "absl/strings/string_view.h"

namespace dowser {

inline absl::string_view Absl(std::string_view text) { return {text.data(), text.size()}; }
inline std::string_view View(absl::string_view text) { return {text.data(), text.size()}; }

}  // namespace dowser

#pragma once

#include <cstddef>
#include <string_view>

namespace dowser {

// How many bytes at the start of `text` are well-formed UTF-8.
size_t Utf8PrefixSize(std::string_view text);

inline bool IsUtf8(std::string_view text) { return Utf8PrefixSize(text) == text.size(); }

}  // namespace dowser

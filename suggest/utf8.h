#pragma once

#include <string_view>

namespace dowser {

bool IsUtf8(std::string_view text);

}  // namespace dowser

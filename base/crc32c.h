#pragma once

#include <cstdint>
#include <string_view>

namespace dowser {

// The CRC-32C of some earlier bytes, for which it was `crc`, followed by `bytes`.
uint32_t ExtendCrc32c(uint32_t crc, std::string_view bytes);

}  // namespace dowser

#include "base/crc32c.h"

#include <array>
#include <boost/endian/conversion.hpp>

namespace dowser {
namespace {

// Boost's CRC takes one byte at a time, and Debian 12's Abseil has none. This takes eight: table
// `n` has the remainder of each byte that is followed by `n` zero bytes.
constexpr auto kCrcTables = [] {
  constexpr uint32_t kReflectedPolynomial = 0x82F63B78;
  std::array<std::array<uint32_t, 256>, 8> tables{};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t crc = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * kReflectedPolynomial);
      table[byte] = crc;
    }
  }
  return tables;
}();

}  // namespace

uint32_t ExtendCrc32c(uint32_t crc, std::string_view bytes) {
  crc = ~crc;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    const uint64_t word =
        boost::endian::load_little_u64(reinterpret_cast<const unsigned char*>(bytes.data())) ^ crc;
    crc = 0;
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) crc ^= kCrcTables[7 - i][(word >> (8 * i)) & 0xFF];
  }
  for (const unsigned char byte : bytes) crc = (crc >> 8) ^ kCrcTables[0][(crc ^ byte) & 0xFF];
  return ~crc;
}

}  // namespace dowser

#include "base/crc32c.h"

#include <array>

namespace dowser {
namespace {

constexpr size_t kBlockBytes = 16;

// Boost's CRC takes one byte at a time, and Debian 12's Abseil has none. This takes a block: table
// `n` has the remainder of each byte that is followed by `n` zero bytes.
constexpr auto kCrcTables = [] {
  constexpr uint32_t kReflectedPolynomial = 0x82F63B78;
  std::array<std::array<uint32_t, 256>, kBlockBytes> tables{};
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
  for (; bytes.size() >= kBlockBytes; bytes.remove_prefix(kBlockBytes)) {
    // Only the first bytes depend on the block before, so the processor can begin with the others.
    uint32_t next = 0;
#pragma GCC unroll 16
    for (size_t table = 0; table < kBlockBytes; ++table) {
      const size_t at = kBlockBytes - 1 - table;
      const uint32_t carried = at < sizeof crc ? crc >> (8 * at) : 0;
      next ^= kCrcTables[table][static_cast<unsigned char>(bytes[at] ^ carried)];
    }
    crc = next;
  }
  for (const unsigned char byte : bytes) crc = (crc >> 8) ^ kCrcTables[0][(crc ^ byte) & 0xFF];
  return ~crc;
}

}  // namespace dowser

#include "base/crc32c.h"

#include <gtest/gtest.h>

#include <boost/crc.hpp>
#include <random>
#include <string>

namespace dowser {
namespace {

TEST(Crc32c, GivesTheStandardCheckValue) { EXPECT_EQ(ExtendCrc32c(0, "123456789"), 0xE3069283); }

TEST(Crc32c, AgreesWithABitwiseModelWhereverTheBytesAreCut) {
  std::mt19937 random(1);
  std::string bytes;
  boost::crc_basic<32> model(0x1EDC6F41, 0xFFFFFFFF, 0xFFFFFFFF, true, true);
  while (bytes.size() < 300) {
    const size_t cut = random() % (bytes.size() + 1);
    const std::string_view all = bytes;
    EXPECT_EQ(ExtendCrc32c(ExtendCrc32c(0, all.substr(0, cut)), all.substr(cut)), model.checksum());
    bytes.push_back(static_cast<char>(random()));
    model.process_byte(bytes.back());
  }
}

}  // namespace
}  // namespace dowser

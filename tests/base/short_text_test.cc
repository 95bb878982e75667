#include "base/short_text.h"

#include <gtest/gtest.h>

#include <string>

#include "base/utf8.h"

namespace dowser {
namespace {

constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz";

TEST(ShortText, NamesDifferInAnyOneByte) {
  for (size_t size = 0; size < kLetters.size(); ++size) {
    const std::string name(kLetters.substr(0, size));
    EXPECT_TRUE(IsSameName(name, kLetters.substr(0, size)));
    EXPECT_FALSE(IsSameName(name, kLetters.substr(0, size + 1)));
    for (size_t at = 0; at < size; ++at)
      EXPECT_FALSE(IsSameName(name, std::string(name).replace(at, 1, "-"))) << name << at;
  }
}

TEST(ShortText, ACopyWritesExactlyItsBytes) {
  for (size_t size = 0; size < kLetters.size(); ++size) {
    std::string copy(size + 2, '-');
    CopyBytes(kLetters.substr(0, size), &copy[1]);
    EXPECT_EQ(copy, "-" + std::string(kLetters.substr(0, size)) + "-");
  }
}

TEST(ShortText, Utf8EndsAtABadByteAnywhere) {
  for (size_t at = 0; at < kLetters.size(); ++at) {
    EXPECT_EQ(Utf8PrefixSize(std::string(kLetters).insert(at, "\xff")), at);
    EXPECT_TRUE(IsUtf8(std::string(kLetters).insert(at, "é")));
  }
}

}  // namespace
}  // namespace dowser

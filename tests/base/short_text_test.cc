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

TEST(ShortText, NamesAreOrderedAsStringsAre) {
  const std::string_view names[] = {"", "a", "ab", "b", "ba", "Z", "é", "éa", {"\0", 1}};
  for (const std::string_view a : names) {
    for (const std::string_view b : names) EXPECT_EQ(CompareNames(a, b) <=> 0, a <=> b);
  }
}

TEST(ShortText, Utf8EndsAtABadByteAnywhere) {
  for (size_t size = 0; size <= kLetters.size(); ++size) {
    const std::string_view text = kLetters.substr(0, size);
    EXPECT_TRUE(IsUtf8(text));
    for (size_t at = 0; at <= size; ++at) {
      EXPECT_EQ(Utf8PrefixSize(std::string(text).insert(at, "\xff")), at);
      EXPECT_TRUE(IsUtf8(std::string(text).insert(at, "é")));
    }
  }
}

}  // namespace
}  // namespace dowser

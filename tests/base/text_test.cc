#include "base/text.h"

#include <gtest/gtest.h>

#include <random>
#include <string>
#include <string_view>

namespace dowser {
namespace {

struct Spelling {
  std::string_view text;
  std::string_view printable;
  std::string_view quoted;
};

constexpr Spelling kSpellings[] = {
    {"a", "a", "a"},
    {" ", " ", " "},
    {"~", "~", "~"},
    {"é", "é", "é"},
    {"\"", "\"", "\\\""},
    {"\\", "\\", "\\\\"},
    {"\x1f", "\\u001f", "\\u001f"},
    {"\x7f", "\\u007f", "\\u007f"},
    {"\xc2\x9b", "\\u009b", "\\u009b"},
    {"\xe2\x80\xa8", "\\u2028", "\\u2028"},
    {"\xff", "\\ufffd", "\\ufffd"},
};

TEST(Text, EachCharacterIsEscapedAlikeWhereverItStands) {
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    std::string text;
    std::string printable;
    std::string quoted;
    for (int length = round % 8; length > 0; --length) {
      const Spelling& next = kSpellings[random() % std::size(kSpellings)];
      text += next.text;
      printable += next.printable;
      quoted += next.quoted;
    }
    EXPECT_EQ(Printable(text), printable);
    EXPECT_EQ(DoubleQuoted(text), '"' + quoted + '"');
  }
}

}  // namespace
}  // namespace dowser

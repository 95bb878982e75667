#include "base/json_runs.h"

#include <gtest/gtest.h>
#include <rapidjson/reader.h>

#include <array>
#include <random>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace dowser {
namespace {

struct Strings : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Strings> {
  bool String(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    found.emplace_back(text, length);
    return true;
  }

  std::vector<std::string> found;
};

template <typename Encoding>
auto ReadInPlace(std::string json) {
  rapidjson::InsituStringStream stream(json.data());
  rapidjson::GenericReader<Encoding, Encoding> reader;
  Strings strings;
  reader.template Parse<rapidjson::kParseInsituFlag>(stream, strings);
  return std::tuple(strings.found, reader.GetParseErrorCode(), reader.GetErrorOffset());
}

TEST(JsonRuns, EveryByteIsReadAsItIsOneAtATime) {
  for (int byte = 0; byte < 256; ++byte) {
    for (const std::string before : {"", "a", "abcdefghijklmnopqrstuvwxyz", R"(\nab)"}) {
      const std::string json = '"' + before + static_cast<char>(byte) + R"(n")";
      EXPECT_EQ(ReadInPlace<Utf8InRuns>(json), ReadInPlace<rapidjson::UTF8<>>(json)) << byte;
    }
  }
}

TEST(JsonRuns, RandomListsAreReadAsTheyAreByteByByte) {
  constexpr auto kPieces = std::to_array<std::string_view>(
      {"a", " ", "a longer run of plain text", "é", "😀", R"(\n)", R"(\")", R"(\\)", R"(\u00e9)",
       R"(\u0000)", R"(\ud83d\ude00)", R"(",")", "\\", "\x1f"});
  std::mt19937 random(1);
  int valid = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string json = R"([")";
    for (size_t left = random() % 12; left > 0; --left) json += kPieces[random() % kPieces.size()];
    if (random() % 8 != 0) json += R"("])";
    const auto expected = ReadInPlace<rapidjson::UTF8<>>(json);
    ASSERT_EQ(ReadInPlace<Utf8InRuns>(json), expected) << json;
    valid += static_cast<int>(std::get<1>(expected) == rapidjson::kParseErrorNone);
  }
  EXPECT_GT(valid, 1000);
}

}  // namespace
}  // namespace dowser

#include <random>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "emulator/dynamodb/values/number.h"
#include "tests/emulator/dynamodb/session.h"

namespace dowser::dynamodb {
namespace {

using ::testing::HasSubstr;

std::string Outcome(const absl::StatusOr<std::string>& result) {
  return result.ok() ? *result : std::string(result.status().message());
}

TEST(Numbers, AreNormalised) {
  for (const auto& [text, normal] : std::vector<std::pair<std::string, std::string>>{
           {"0042.1200", "42.12"},
           {"+5", "5"},
           {"-0.0", "0"},
           {".5e1", "5"},
           {"5.", "5"},
           {"-12E-4", "-0.0012"},
           {"0e999999999999", "0"},
           {"1E125", "1" + std::string(125, '0')},
           {"1e-130", "0." + std::string(129, '0') + "1"}}) {
    EXPECT_EQ(Outcome(NormalizeNumber(text)), normal);
  }
  for (const char* text : {"", " 1", "1 ", "1e", "e1", ".", "1.2.3", "+-1", "NaN", "0x10"}) {
    EXPECT_THAT(Outcome(NormalizeNumber(text)), HasSubstr("cannot be converted")) << text;
  }
  EXPECT_THAT(Outcome(NormalizeNumber("1e126")), HasSubstr("overflow"));
  EXPECT_THAT(Outcome(NormalizeNumber("1e99999999999999999999999")), HasSubstr("overflow"));
  EXPECT_THAT(Outcome(NormalizeNumber("0.9e-130")), HasSubstr("underflow"));
  EXPECT_THAT(Outcome(NormalizeNumber(std::string(39, '1'))), HasSubstr("38 significant"));
}

TEST(Numbers, AddExactlyOrNotAtAll) {
  EXPECT_EQ(Outcome(AddNumbers("0.1", "0.2")), "0.3");
  EXPECT_EQ(Outcome(AddNumbers(std::string(38, '9'), "1")), "1" + std::string(38, '0'));
  EXPECT_EQ(Outcome(SubtractNumbers("0", "0.08")), "-0.08");
  EXPECT_THAT(Outcome(AddNumbers(std::string(38, '1'), "0.1")), HasSubstr("38 significant"));
}

TEST(Numbers, AgreeWithIntegersOnOrderAndSums) {
  std::mt19937 random(1);
  const auto pick = [&] {
    int64_t thousandths = static_cast<int64_t>(random() % 2001) - 1000;
    for (auto zeros = random() % 6; zeros > 0; --zeros) thousandths *= 10;
    return thousandths;
  };
  const auto text = [](int64_t n) { return *NormalizeNumber(absl::StrFormat("%de-3", n)); };
  const auto key = [&](int64_t n) {
    std::string bytes;
    AppendOrderedNumber(text(n), bytes);
    return bytes;
  };
  for (int round = 0; round < 5000; ++round) {
    const int64_t a = pick();
    const int64_t b = pick();
    ASSERT_EQ(CompareNumbers(text(a), text(b)) <=> 0, a <=> b) << a << " " << b;
    ASSERT_EQ(key(a) <=> key(b), a <=> b) << a << " " << b;
    ASSERT_EQ(*AddNumbers(text(a), text(b)), text(a + b));
    ASSERT_EQ(*SubtractNumbers(text(a), text(b)), text(a - b));
  }
}

TEST(Numbers, TakeAByteForEachPairOfSignificantDigitsOnEitherSideOfThePoint) {
  for (const auto& [number, bytes] : std::vector<std::pair<std::string, size_t>>{{"0", 1},
                                                                                 {"7", 2},
                                                                                 {"-7", 3},
                                                                                 {"1200", 2},
                                                                                 {"1002", 3},
                                                                                 {"100.5", 4},
                                                                                 {"1.05", 3},
                                                                                 {"0.000123", 3},
                                                                                 {"-0.5", 3}}) {
    EXPECT_EQ(SizeOfNumber(number), bytes) << number;
  }
}

using ItemValues = Session;

TEST_F(ItemValues, MayHoldEitherHalfOfASurrogatePair) {
  MakeTable("k:S");
  Put(R"('k':{'S':'a'},'v':{'S':'\ud83d \ude00 \\ud83d \ud83d\ude00\uD83D'})");
  const std::string reply = Send("GetItem", R"({"TableName":"things","Key":{"k":{"S":"a"}}})").body;
  EXPECT_THAT(reply, HasSubstr(R"("\ud83d \ude00 \\ud83d 😀\ud83d")"));
}

TEST_F(ItemValues, ComeBackInTheirNormalForm) {
  MakeTable("k:S");
  Put(R"('k':{'S':'a'},'z':{'NS':['10','9.0']},'b':{'B':'AP8='},'e':{'S':''},'n':{'NULL':true},)"
      R"('t\n':{'S':'q\'\\\u0000\u001f é 😀 한'},'m':{'M':{'y':{'BOOL':false},'x':{'L':[]}}})");
  EXPECT_EQ(On("GetItem", "'Key':{'k':{'S':'a'}}")["/Item"],
            R"({'b':{'B':'AP8='},'e':{'S':''},'k':{'S':'a'},)"
            R"('m':{'M':{'x':{'L':[]},'y':{'BOOL':false}}},'n':{'NULL':true},)"
            R"('t\n':{'S':'q\'\\\u0000\u001F é 😀 한'},'z':{'NS':['9','10']}})");
}

TEST_F(ItemValues, HaveExactSizes) {
  MakeTable("k:S");
  for (const auto& [value, bytes] :
       std::vector<std::pair<std::string, size_t>>{{"{'N':'42'}", 2},
                                                   {"{'N':'-42'}", 3},
                                                   {"{'N':'123456'}", 4},
                                                   {"{'N':'3.14159'}", 5},
                                                   {"{'N':'1E125'}", 2},
                                                   {"{'N':'0.0000001'}", 2},
                                                   {"{'N':'0'}", 1},
                                                   {"{'S':'é'}", 2},
                                                   {"{'B':'AAAA'}", 3},
                                                   {"{'BOOL':true}", 1},
                                                   {"{'NULL':true}", 1},
                                                   {"{'L':[]}", 3},
                                                   {"{'L':[{'S':'ab'},{'NULL':true}]}", 8},
                                                   {"{'M':{'ab':{'S':'c'}}}", 7},
                                                   {"{'SS':['a','bc']}", 3}}) {
    const size_t room = 409'600 - 4 - bytes;
    const std::string start = "'Item':{'k':{'S':'a'},'v':" + value + ",'p':";
    EXPECT_EQ(On("PutItem", start + Filler(room) + "}").error(), "") << value;
    EXPECT_EQ(On("PutItem", start + Filler(room + 1) + "}").error(),
              "ValidationException: Item size has exceeded the maximum allowed size")
        << value;
  }
}

TEST_F(ItemValues, NestThirtyTwoLevels) {
  MakeTable("k:S");
  std::string value = "{'S':'leaf'}";
  for (int level = 1; level < 32; ++level) value = absl::StrFormat("{'L':[%s]}", value);
  Put("'k':{'S':'a'},'m':{'M':{}},'v':" + value);
  EXPECT_THAT(On("PutItem", "'Item':{'k':{'S':'a'},'v':{'L':[" + value + "]}}").error(),
              HasSubstr("Nesting Levels"));
  EXPECT_THAT(On("UpdateItem", "'Key':{'k':{'S':'a'}},'UpdateExpression':'SET m.x = v'").error(),
              HasSubstr("Nesting Levels"));
}

// Later releases must read these bytes.
TEST_F(ItemValues, AreStoredInTheDocumentedForm) {
  MakeTable("k:S/n:N");
  Put("'k':{'S':'a'},'n':{'N':'-1.5'},'l':{'L':[{'BOOL':true},{'S':'\\n'},{'BS':['AQ==']}]}");
  const auto row = store_.Read("dynamodb/000000000000").FindTable("things")->rows().Seek("");
  EXPECT_EQ(absl::BytesToHexString(std::string(row->key())), "5e04240f610001017dcecaff");
  EXPECT_EQ(absl::BytesToHexString(std::string(row->value())),
            "11000000061f"
            "00016b000161"
            "00016c050b03010180010a0903020101"
            "00016e01042d312e35");
}

}  // namespace
}  // namespace dowser::dynamodb

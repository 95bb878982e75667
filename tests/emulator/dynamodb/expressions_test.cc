#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "tests/emulator/dynamodb/session.h"

namespace dowser::dynamodb {
namespace {

using ::testing::HasSubstr;

class Expressions : public Session {
 protected:
  void SetUp() override { MakeTable("k:S"); }

  void Seed() {
    Put("'k':{'S':'a'},'n':{'N':'10'},'s':{'S':'hé😀'},'ss':{'SS':['x','y']},"
        "'l':{'L':[{'N':'0'},{'N':'1'},{'M':{'p':{'N':'2'},'q':{'N':'3'}}}]},"
        "'m':{'M':{'p':{'S':'deep'}}}");
  }

  // "1" if the seeded item passes, "0" if not, or the error.
  std::string Filter(const std::string& members) {
    Seed();
    const Reply reply = On("Scan", members);
    return reply["/Count"] + reply.error();
  }
  std::string Test(const std::string& condition, const std::string& values = "") {
    return Filter("'FilterExpression':'" + condition + "'" + values);
  }

  // The part at `pointer` of what is returned, or the error.
  std::string Update(const std::string& members, const std::string& pointer,
                     const std::string& returned = "ALL_NEW") {
    Seed();
    const Reply reply =
        On("UpdateItem", "'Key':{'k':{'S':'a'}},'ReturnValues':'" + returned + "'," + members);
    return reply["/Attributes" + pointer] + reply.error();
  }
  std::string Apply(const std::string& update, const std::string& values,
                    const std::string& pointer, const std::string& returned = "ALL_NEW") {
    return Update("'UpdateExpression':'" + update + "'" + values, pointer, returned);
  }

  const std::string nine_ = Values("{'N':'9'}");
};

TEST_F(Expressions, Conditions) {
  for (const char* holds : {"n > :v", ":v < n", "n <> :v", "absent <> :v", "s <> :v", "(n) >= :v",
                            "NOT absent = :v", "l[2].q < :v", "size(ss) < :v",
                            "n = :v AND n = :v OR n > :v", "not (n = :v) and (n > :v)"}) {
    EXPECT_EQ(Test(holds, nine_), "1") << holds;
  }
  for (const char* fails : {"n <= :v", "absent < :v", "s > :v", "size(n) < :v", "n IN (:v, l[0])",
                            "n = :v AND (n = :v OR n > :v)", "l.p < :v", "contains(l, :v)"}) {
    EXPECT_EQ(Test(fails, nine_), "0") << fails;
  }
  EXPECT_EQ(Test("n BETWEEN :v AND :w", Values("{'N':'9'}", "{'N':'1e1'}")), "1");
  EXPECT_EQ(Test("size(s) = :v", Values("{'N':'4'}")), "1");
  EXPECT_EQ(Test("ss = :v", Values("{'SS':['y','x']}")), "1");
  EXPECT_EQ(Test("contains(ss, :v) AND contains(m.p, :w)", Values("{'S':'y'}", "{'S':'ee'}")), "1");
  EXPECT_EQ(
      Test("begins_with(s, :v) AND attribute_type(ss, :w)", Values("{'S':'h'}", "{'S':'SS'}")),
      "1");
  EXPECT_EQ(Test("attribute_exists(l[2].p) AND attribute_not_exists(l[3])"), "1");
}

TEST_F(Expressions, ACachedExpressionTakesEachRequestsOwnPlaceholders) {
  EXPECT_EQ(Test("#a > :v", nine_ + ",'ExpressionAttributeNames':{'#a':'n'}"), "1");
  EXPECT_EQ(Test("#a > :v", nine_ + ",'ExpressionAttributeNames':{'#a':'s'}"), "0");
  EXPECT_THAT(Test("#a > :v", nine_), HasSubstr("attribute name: #a"));
}

TEST_F(Expressions, FaultyConditionsAreNamed) {
  for (const auto& [condition, error] : std::vector<std::pair<std::string, std::string>>{
           {"n = :v AND", R"(token: "<EOF>", near: "AND")"},
           {"n == :v", R"(token: "=", near: "== :v")"},
           {"_n = :v", R"(token: "_", near: "_n")"},
           {"n", R"(token: "<EOF>")"},
           {"name = :v", "reserved keyword: name"},
           {"name = :v )", "Syntax error"},
           {"((n = :v))", "redundant parentheses"},
           {"size(n)", "not allowed to be used this way"},
           {"attribute_exists(n) = :v", "not allowed to be used this way"},
           {"attribute_exists(:v)", "requires a document path"},
           {"Size(n) = :v", "Invalid function name; function: Size"},
           {"if_not_exists(n, :v) = :v", "not allowed in a condition expression"},
           {"contains(n)", "number of operands: 1"},
           {"begins_with(s, :v)", "begins_with, operand type: N"},
           {"n = n", "first operand: [n]"},
           {"l[99999999999] = :v", "List index is not within"},
           {"n = :x", "attribute value: :x"},
           {"attribute_exists(n)", "unused in expressions: keys: {:v}"},
           {std::string(2000, '(') + "n = :v" + std::string(2000, ')'), "redundant parentheses"},
       }) {
    EXPECT_THAT(Test(condition, nine_), HasSubstr(error)) << condition;
  }
}

TEST_F(Expressions, HaveLimits) {
  const auto repeated = [](size_t count, const char* part, const char* between) {
    return absl::StrJoin(std::vector<std::string>(count, part), between);
  };
  EXPECT_EQ(Test("n > :v" + std::string(4090, ' '), nine_), "1");
  EXPECT_THAT(Test("n > :v" + std::string(4091, ' '), nine_), HasSubstr("expression size: 4097"));
  EXPECT_EQ(Test("NOT " + repeated(150, "n=:v", " OR "), nine_), "1");
  EXPECT_THAT(Test(repeated(151, "n=:v", " OR "), nine_), HasSubstr("operator count: 301"));
  EXPECT_EQ(Test("n IN (" + repeated(100, ":v", ",") + ")", nine_), "0");
  EXPECT_THAT(Test("n IN (" + repeated(101, ":v", ",") + ")", nine_), HasSubstr("operands: 101"));
}

TEST_F(Expressions, UpdatesReadTheItemAsItWas) {
  EXPECT_EQ(Apply("SET n = s, s = n", "", "", "UPDATED_NEW"), "{'n':{'S':'hé😀'},'s':{'N':'10'}}");
  EXPECT_EQ(Apply("REMOVE l[0], l[2] SET l[7] = n, l[5] = :v", nine_, "/l"),
            "{'L':[{'N':'1'},{'N':'9'},{'N':'10'}]}");
  EXPECT_EQ(Apply("SET c = if_not_exists(c, n) - :v", nine_, "/c/N"), "1");
  EXPECT_EQ(Apply("SET l = list_append(:v, l)", Values("{'L':[{'S':'new'}]}"), "/l/L/0/S"), "new");
  EXPECT_EQ(Apply("ADD n :v, m.c :v", nine_, "", "UPDATED_NEW"),
            "{'m':{'M':{'c':{'N':'9'}}},'n':{'N':'19'}}");
  EXPECT_EQ(Apply("ADD ss :v", Values("{'SS':['y','a']}"), "/ss"), "{'SS':['a','x','y']}");
  EXPECT_EQ(Apply("DELETE ss :v", Values("{'SS':['y','x','z']}"), "/ss"), "");
  EXPECT_EQ(Apply("SET l[2].q = :v REMOVE n", nine_, "", "UPDATED_OLD"),
            "{'l':{'L':[{'M':{'q':{'N':'3'}}}]},'n':{'N':'10'}}");
  EXPECT_EQ(Apply("REMOVE n", "", "", "UPDATED_NEW"), "");
  EXPECT_EQ(Apply("REMOVE l[0]", "", "", "UPDATED_NEW"), "{'l':{'L':[{'N':'1'}]}}");
}

TEST_F(Expressions, FaultyUpdatesAreNamed) {
  for (const auto& [update, error] : std::vector<std::pair<std::string, std::string>>{
           {"SET m.p = :v REMOVE m", "overlap with each other"},
           {"SET l[0] = :v, z = n, l.p = :v", "path one: [l, [0]], path two: [l, p]"},
           {"SET a = :v SET b = :v", "can only be used once"},
           {"SET a = absent + :v", "attribute that does not exist"},
           {"SET a = s + :v", "incorrect data type"},
           {"SET a = n + :v + :v", "Syntax error"},
           {"SET absent.p = :v", "invalid for update"},
           {"SET m[0] = :v", "invalid for update"},
           {"SET k = :v", "Cannot update attribute k"},
           {"SET a = size(s) + :v", "not allowed in an update expression"},
           {"ADD ss :v", "incorrect data type"},
           {"DELETE ss :v", "operator: DELETE, operand type: NUMBER"},
       }) {
    EXPECT_THAT(Apply(update, nine_, ""), HasSubstr(error)) << update;
  }
}

TEST_F(Expressions, ProjectionsKeepTheShapeAndCloseGapsInLists) {
  Seed();
  const auto project = [&](const std::string& paths) {
    return On("GetItem", "'Key':{'k':{'S':'a'}},'ProjectionExpression':'" + paths + "'")["/Item"];
  };
  EXPECT_EQ(project("l[2].q, l[0], l[2].p, m.absent, s.p"),
            "{'l':{'L':[{'N':'0'},{'M':{'p':{'N':'2'},'q':{'N':'3'}}}]}}");
  EXPECT_EQ(project("absent"), "{}");
}

TEST_F(Expressions, TheOlderParametersMeanTheSame) {
  const auto test = [](const char* attribute, const char* op, const char* arguments) {
    return absl::StrFormat("'%s':{'ComparisonOperator':'%s','AttributeValueList':[%s]}", attribute,
                           op, arguments);
  };
  const std::string both = test("n", "LT", "{'N':'9'}") + "," + test("s", "NOT_NULL", "");
  EXPECT_EQ(Filter("'ScanFilter':{" + both + "}"), "0");
  EXPECT_EQ(Filter("'ScanFilter':{" + both + "},'ConditionalOperator':'OR'"), "1");
  EXPECT_EQ(Filter("'ScanFilter':{" + test("ss", "NOT_CONTAINS", "{'S':'z'}") + "}"), "1");
  EXPECT_THAT(Filter("'ScanFilter':{" + test("n", "BETWEEN", "{'N':'9'}") + "}"),
              HasSubstr("Invalid number of argument(s) for the BETWEEN"));
  EXPECT_EQ(Update("'AttributeUpdates':{'l':{'Action':'ADD','Value':{'L':[{'S':'end'}]}}},"
                   "'Expected':{'n':{'Value':{'N':'10'}},'z':{'Exists':false}}",
                   "/l/L/3/S"),
            "end");
  EXPECT_THAT(Update("'Expected':{'n':{'Exists':false}}", ""), HasSubstr("ConditionalCheckFailed"));
  EXPECT_THAT(Filter("'AttributesToGet':['n'],'FilterExpression':'n = s'"),
              HasSubstr("{AttributesToGet} Expression parameters: {FilterExpression}"));
}

}  // namespace
}  // namespace dowser::dynamodb

// Each rule at the size of an ordinary test, from the requests to the finding.

#include "tests/support/dynamodb_app.h"

namespace dowser::observe {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;
using ::testing::UnorderedElementsAre;

constexpr char kOnGsi1[] = ",'IndexName':'GSI1'";

class DynamoDbRules : public ::testing::Test, protected DynamoDbApp {
 protected:
  void SetUp() override { MakeTable({"GSI1"}); }

  // Three items of a type under USER#ann. In `more`, $ stands for the item's number.
  void PutThree(const std::string& type, const Item& more = {}) {
    for (const std::string number : {"101", "102", "103"}) {
      Item item = {{"PK", "USER#ann"}, {"SK", absl::StrCat(type, "#", number)}, {"_type", type}};
      for (const auto& [name, text] : more) item[name] = absl::StrReplaceAll(text, {{"$", number}});
      Put(item);
    }
  }

  void PutIndexed(const std::string& type, const std::string& partition, Item more = {}) {
    more.insert({{"GSI1PK", partition}, {"GSI1SK", "$"}});
    PutThree(type, more);
  }

  void AskIndex(const std::string& partition, const std::string& more = "") {
    Query("GSI1PK = :p", {{":p", partition}}, kOnGsi1 + more);
  }

  std::string FirstFix() { return Advice().at(0).finding.fix.advice; }
};

TEST_F(DynamoDbRules, AConstantKeyShowsAmongOtherTypes) {
  for (const char* type : {"Note", "Bill", "Card"}) PutIndexed(type, "CODE#$");
  PutIndexed("Order", "ORDERS");
  PutIndexed("Seat", "ORG#ACME");
  EXPECT_THAT(Verdicts(),
              UnorderedElementsAre(StartsWith("note unused-index"), "warning hot-partition Order"));
  EXPECT_THAT(Advice().back().finding.message, HasSubstr("GSI1PK = \"ORDERS\""));
}

TEST_F(DynamoDbRules, AConstantMayFollowALabel) {
  PutIndexed("Post", "FEED#global");
  AskIndex("FEED#global");
  EXPECT_THAT(Verdicts(), ElementsAre("warning hot-partition Post"));
}

TEST_F(DynamoDbRules, AConstantKeyOfASparseIndexIsANote) {
  PutIndexed("Job", "PENDING");
  Update({{"PK", "USER#ann"}, {"SK", "Job#101"}}, "REMOVE GSI1PK");
  AskIndex("PENDING");
  EXPECT_THAT(Verdicts(), ElementsAre("note hot-partition Job"));
}

TEST_F(DynamoDbRules, OneTypeOfASharedIndexIsUnreadOrWide) {
  PutIndexed("Note", "TOPIC#7", {{"title", "Tides"}, {"body", std::string(3000, 'b')}});
  PutIndexed("Bill", "PAYER#7");
  PutIndexed("Card", "BOARD#7");
  AskIndex("TOPIC#7", ",'ProjectionExpression':'title'");
  AskIndex("PAYER#7");
  AskIndex("PAYER#8");
  EXPECT_THAT(Verdicts(), ElementsAre("note unused-index Card", "warning wide-projection Note"));
}

TEST_F(DynamoDbRules, TheSortKeyIsTheFirstFix) {
  PutThree("Note");
  PutThree("Bill");
  Query("PK = :p", {{":p", "USER#ann"}, {":t", "Bill"}},
        ",'FilterExpression':'#t = :t','ExpressionAttributeNames':{'#t':'_type'}");
  EXPECT_THAT(Verdicts(), ElementsAre("warning needs-index Bill"));
  EXPECT_THAT(FirstFix(), HasSubstr("begins_with(SK, \"Bill#\")"));
}

TEST_F(DynamoDbRules, AKeyThatHoldsTheValueIsTheNext) {
  PutIndexed("Bill", "CODE#c$", {{"code", "c$"}});
  Scan("code = :c", {{":c", "c102"}});
  EXPECT_THAT(Verdicts(), ElementsAre("warning needs-index Bill"));
  EXPECT_THAT(FirstFix(), HasSubstr("query the index GSI1 with GSI1PK = \"CODE#{code}\""));
}

TEST_F(DynamoDbRules, AFreeSlotComesBeforeANewIndex) {
  PutThree("Bill", {{"code", "c$"}, {"payer", "p$"}});
  Scan("code = :c", {{":c", "c102"}});
  Scan("payer = :p", {{":p", "p102"}});
  const std::vector<dynamodb::Advice> advice = Advice();
  ASSERT_EQ(advice.size(), 2);
  EXPECT_THAT(
      advice[0].finding.fix.advice,
      StartsWith("the index GSI1 is free for Bill: write GSI1PK = \"BILL_BY_CODE#{code}\""));
  EXPECT_TRUE(advice[0].change.empty());
  EXPECT_EQ(advice[1].change.create.at(0).name, "GSI2");
  EXPECT_THAT(advice[1].finding.fix.caution, HasSubstr("NULL"));
}

TEST_F(DynamoDbRules, OneUnreadMessageInSixIsSparse) {
  PutThree("Note");
  for (const std::string n : {"1", "2", "3", "4", "5", "6"}) {
    Put({{"PK", "INBOX#ann"}, {"SK", "MSG#" + n}, {"seen", n == "4" ? "false" : "true"}});
  }
  Query("PK = :p", {{":p", "INBOX#ann"}, {":s", "false"}}, ",'FilterExpression':'seen = :s'");
  EXPECT_THAT(Verdicts(), ElementsAre("note sparse-index INBOX/MSG"));
  settings.tables["a*"].collection_items = 100'000;
  EXPECT_THAT(Verdicts(), ElementsAre("warning sparse-index INBOX/MSG"));
}

TEST_F(DynamoDbRules, ALimitLosesMatchesUnlessTheNextPageIsFetched) {
  PutThree("Bill", {{"total", "n:$"}});
  const auto ask = [&](const std::string& more) {
    Query("PK = :p", {{":p", "USER#ann"}, {":t", "n:101"}},
          ",'FilterExpression':'#t <> :t','ExpressionAttributeNames':{'#t':'total'}" + more);
  };
  ask(",'Limit':10");
  EXPECT_THAT(Verdicts(), ElementsAre("note limit-before-filter Bill"));
  ask(",'Limit':2");
  EXPECT_THAT(Verdicts(), ElementsAre("warning limit-before-filter Bill"));
  ask(",'Limit':2,'ExclusiveStartKey':" + Json({{"PK", "USER#ann"}, {"SK", "Bill#102"}}));
  EXPECT_THAT(Verdicts(), IsEmpty());
}

TEST_F(DynamoDbRules, OnlyTheAppsScanIsAFullScan) {
  const auto purge = [&] {
    PutThree("Bill");
    Scan();
    for (const std::string n : {"101", "102", "103"})
      Delete({{"PK", "USER#ann"}, {"SK", "Bill#" + n}});
  };
  Scan();
  purge();
  origin = {"tests/test_bills.py", 7};
  PutThree("Bill");
  Scan();
  EXPECT_THAT(Verdicts(), IsEmpty());
  origin = {"bills.py", 30};
  purge();
  EXPECT_THAT(Verdicts(), ElementsAre("note full-scan"));
}

TEST_F(DynamoDbRules, APatternFromProductionCountsAsUse) {
  PutIndexed("Note", "TOPIC#7");
  PutIndexed("Bill", "PAYER#7");
  dynamodb::Workload workload = Workload();
  auto& patterns = workload.at("app").patterns;
  patterns[{"Query", dynamodb::AccessKind::kQuery, "app", "GSI1", {{"GSI1PK", "="}}}].count = 900;
  EXPECT_THAT(Advise(workload, settings), IsEmpty());
  patterns[{"Scan", dynamodb::AccessKind::kScan, "app"}].count = 3;
  settings.tables["app"] = {.items = 1e6, .bytes = 1e9};
  const std::vector<dynamodb::Advice> advice = Advise(workload, settings);
  ASSERT_EQ(advice.size(), 1);
  EXPECT_EQ(IdOf(advice[0].finding), "dynamodb/full-scan/warning/app/Scan app");
}

TEST_F(DynamoDbRules, AWriteThatAnIndexLeadsTo) {
  PutIndexed("Bill", "CODE#$");
  AskIndex("CODE#101");
  Update({{"PK", "USER#ann"}, {"SK", "Bill#101"}}, "SET paid = :p", {{":p", "true"}});
  EXPECT_THAT(Verdicts(), ElementsAre("warning read-index-then-write Bill"));
}

TEST_F(DynamoDbRules, ATestThatChecksAnIndexAroundAWriteDrawsNoWarning) {
  PutIndexed("Bill", "CODE#$");
  AskIndex("CODE#101");
  Update({{"PK", "USER#ann"}, {"SK", "Bill#101"}}, "REMOVE GSI1PK");
  AskIndex("CODE#101");
  Get({{"PK", "USER#ann"}, {"SK", "Bill#102"}});
  AskIndex("CODE#102");
  Update({{"PK", "USER#ann"}, {"SK", "Bill#102"}}, "SET paid = :p", {{":p", "true"}});
  EXPECT_THAT(Verdicts(), ElementsAre("note read-index-then-write Bill"));
}

std::vector<std::string> VerdictsOnExchange(DynamoDbApp::Item gone,
                                            const DynamoDbApp::Item& changes) {
  DynamoDbApp app;
  app.MakeTable();
  app.Put(gone);
  app.Delete({{"PK", gone["PK"]}, {"SK", gone["SK"]}});
  for (const auto& [name, value] : changes) gone[name] = value;
  app.Put(gone);
  return app.Verdicts();
}

TEST(MutableKey, AllowsForTimesAndPaddedNumbers) {
  const auto is_move = Contains(StartsWith("warning mutable-key"));
  EXPECT_THAT(VerdictsOnExchange(
                  {{"PK", "LIST#1"}, {"SK", "OPEN#t7"}, {"status", "OPEN"}, {"text", "Paint"}},
                  {{"SK", "DONE#t7"}, {"status", "DONE"}, {"closedAt", "n:1718000000"}}),
              is_move);
  EXPECT_THAT(VerdictsOnExchange({{"PK", "GAME#1"}, {"SK", "000005#ann"}, {"score", "n:5"}},
                                 {{"SK", "000009#ann"}, {"score", "n:9"}}),
              is_move);
  EXPECT_THAT(VerdictsOnExchange({{"PK", "GAME#1"}, {"SK", "999994#ann"}, {"score", "n:5"}},
                                 {{"SK", "999990#ann"}, {"score", "n:9"}}),
              is_move);
}

TEST(MutableKey, IsNotOneFixtureAfterAnother) {
  EXPECT_THAT(VerdictsOnExchange({{"PK", "USER#1"}, {"SK", "ORDER#7f3a"}, {"text", "Same"}},
                                 {{"SK", "ORDER#c91e"}}),
              IsEmpty());
  EXPECT_THAT(VerdictsOnExchange(
                  {{"PK", "ORG#1"}, {"SK", "USER#ann"}, {"username", "ann"}, {"role", "admin"}},
                  {{"SK", "USER#bob"}, {"username", "bob"}}),
              IsEmpty());
  EXPECT_THAT(VerdictsOnExchange({{"PK", "EMAIL#a@x.org"}, {"SK", "UNIQUE"}, {"userId", "u1"}},
                                 {{"PK", "EMAIL#b@x.org"}}),
              IsEmpty());
}

}  // namespace
}  // namespace dowser::observe

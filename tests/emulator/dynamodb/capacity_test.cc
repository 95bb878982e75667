#include "absl/strings/str_format.h"
#include "tests/emulator/dynamodb/session.h"

namespace dowser::dynamodb {
namespace {

using ::testing::HasSubstr;

class Capacities : public Session {
 protected:
  void SetUp() override {
    MakeTable("k:S/r:S", {"all g:S ALL", "some g:S shown", "local k:S/l:S KEYS_ONLY"});
  }

  // "TOTAL = table N all N some N local N", without the indexes that were not charged.
  static std::string Units(const Reply& reply, const std::string& at = "/ConsumedCapacity") {
    std::string text = reply.error() + reply[at + "/CapacityUnits"] + " = table " +
                       reply[at + "/Table/CapacityUnits"];
    for (const std::string index : {"all", "some", "local"}) {
      const std::string units =
          reply[absl::StrFormat("%s/%sSecondaryIndexes/%s/CapacityUnits", at,
                                index == "local" ? "Local" : "Global", index)];
      if (!units.empty()) absl::StrAppendFormat(&text, " %s %s", index, units);
    }
    return text;
  }

  std::string Cost(std::string_view operation, const std::string& members) {
    return Units(On(operation, members + kIndexes));
  }
  std::string CostOfUpdate(const std::string& update, const std::string& values = "") {
    return Cost("UpdateItem", key_ + ",'UpdateExpression':'" + update + "'" + values);
  }

  static constexpr char kIndexes[] = ",'ReturnConsumedCapacity':'INDEXES'";
  const std::string key_ = "'Key':{'k':{'S':'a'},'r':{'S':'1'}}";
  const std::string item_ =
      "'k':{'S':'a'},'r':{'S':'1'},'g':{'S':'x'},'l':{'S':'x'},'unseen':" + Filler(2500) +
      ",'shown':{'SS':['p','q']}";
};

TEST_F(Capacities, EachIndexIsChargedForWhatChangesInIt) {
  const std::string y = Values("{'S':'y'}");
  EXPECT_EQ(Cost("PutItem", "'Item':{" + item_ + "}"), "8 = table 3 all 3 some 1 local 1");
  EXPECT_EQ(Cost("PutItem", "'Item':{" + item_ + "}"), "3 = table 3");
  EXPECT_EQ(CostOfUpdate("SET shown = :v", Values("{'SS':['q','p']}")), "3 = table 3");
  EXPECT_EQ(CostOfUpdate("SET extra = :v", y), "6 = table 3 all 3");
  EXPECT_EQ(CostOfUpdate("SET shown = :v", y), "7 = table 3 all 3 some 1");
  EXPECT_EQ(CostOfUpdate("SET g = :v", y), "11 = table 3 all 6 some 2");
  EXPECT_EQ(CostOfUpdate("SET l = :v", y), "8 = table 3 all 3 local 2");
  EXPECT_EQ(CostOfUpdate("REMOVE unseen"), "6 = table 3 all 3");
  EXPECT_EQ(CostOfUpdate("REMOVE g"), "3 = table 1 all 1 some 1");
  EXPECT_EQ(Cost("DeleteItem", key_), "2 = table 1 local 1");
  EXPECT_EQ(Cost("DeleteItem", key_), "1 = table 1");
}

TEST_F(Capacities, ReadsAreChargedForWhatTheyExamine) {
  for (const char* sort : {"1", "2", "3"}) Put(item_ + ",'r':{'S':'" + sort + "'}");
  const std::string by_key = "'KeyConditionExpression':'k = :v'" + Values("{'S':'a'}");
  const std::string by_g = "'KeyConditionExpression':'g = :v'" + Values("{'S':'x'}");
  EXPECT_EQ(Cost("GetItem", key_), "0.5 = table 0.5");
  EXPECT_EQ(Cost("GetItem", "'Key':{'k':{'S':'no'},'r':{'S':'1'}},'ConsistentRead':true"),
            "1 = table 1");
  EXPECT_EQ(Cost("Query", by_key + ",'Select':'COUNT','FilterExpression':'g = :v'"), "1 = table 1");
  EXPECT_EQ(Cost("Query", by_g + ",'IndexName':'all'"), "1 = table 0 all 1");
  EXPECT_EQ(Cost("Scan", "'IndexName':'some'"), "0.5 = table 0 some 0.5");
  EXPECT_EQ(Cost("Query", by_key + ",'IndexName':'local'"), "0.5 = table 0 local 0.5");
  EXPECT_EQ(Cost("Query", by_key + ",'IndexName':'local','Select':'ALL_ATTRIBUTES'"),
            "2 = table 1.5 local 0.5");
  EXPECT_EQ(Units(Statement("SELECT g FROM things WHERE k = `a` AND r IN [`1`, `9`]", kIndexes)),
            "1 = table 1");
  EXPECT_EQ(Units(Call("BatchGetItem", std::string("'RequestItems':{'things':{'Keys':[") +
                                           "{'k':{'S':'a'},'r':{'S':'1'}}," +
                                           "{'k':{'S':'a'},'r':{'S':'9'}}]}}" + kIndexes),
                  "/ConsumedCapacity/0"),
            "1 = table 1");
}

TEST_F(Capacities, TransactionsDoubleOnlyTheTablesPartAndReplayAsReads) {
  const std::string request =
      "'ClientRequestToken':'t','TransactItems':[{'Put':{'TableName':'things','Item':{" + item_ +
      "}}},{'ConditionCheck':{'TableName':'things','Key':{'k':{'S':'b'},'r':{'S':'1'}}," +
      "'ConditionExpression':'attribute_not_exists(k)'}}]" + kIndexes;
  const Reply first = Call("TransactWriteItems", request);
  EXPECT_EQ(Units(first, "/ConsumedCapacity/0"), "13 = table 8 all 3 some 1 local 1");
  EXPECT_EQ(first["/ConsumedCapacity/0/WriteCapacityUnits"], "13");
  EXPECT_EQ(Call("TransactWriteItems", request)["/ConsumedCapacity/0/ReadCapacityUnits"], "4");
  EXPECT_EQ(Call("TransactGetItems", "'TransactItems':[{'Get':{'TableName':'things'," + key_ +
                                         "}}]" + kIndexes)["/ConsumedCapacity/0/ReadCapacityUnits"],
            "2");
}

TEST_F(Capacities, AFailedConditionIsChargedToTheTableAlone) {
  Put(item_);
  const std::string failing =
      "{'Statement':'DELETE FROM things WHERE k = `a` AND r = `1` AND g = 1'}";
  const std::string missing = "{'Statement':'DELETE FROM things WHERE k = `b` AND r = `1`'}";
  const auto batch = [&](const std::string& statements) {
    return Do("BatchExecuteStatement", "'Statements':[" + statements + "]" + kIndexes);
  };
  EXPECT_EQ(Units(batch(failing + "," + missing), "/ConsumedCapacity/0"), "4 = table 4");
  EXPECT_EQ(batch(failing)["/ConsumedCapacity"], "");
}

TEST_F(Capacities, CollectionMetricsNameThePartition) {
  EXPECT_EQ(
      On("DeleteItem", key_ + ",'ReturnItemCollectionMetrics':'SIZE'")["/ItemCollectionMetrics"],
      "{'ItemCollectionKey':{'k':{'S':'a'}},'SizeEstimateRangeGB':[0,1]}");
}

TEST_F(Capacities, UpdateItemAloneCountsItsActionsTowardsTheSizeLimit) {
  const auto update = [&](size_t bytes) {
    return key_ + ",'UpdateExpression':'SET p = :v'" + Values(Filler(bytes));
  };
  const size_t most = 409'600 - 3 - 19 - 1;
  EXPECT_EQ(On("UpdateItem", update(most)).error(), "");
  EXPECT_THAT(On("UpdateItem", update(most + 1)).error(), HasSubstr("Item size to update"));
  Do("TransactWriteItems",
     "'TransactItems':[{'Update':{'TableName':'things'," + update(409'600 - 5) + "}}]");
}

TEST_F(Capacities, AnItemSharesItsSizeLimitWithItsLocalEntries) {
  const std::string start = "'Item':{'k':{'S':'a'},'r':{'S':'1'},'l':{'S':'x'},'p':";
  EXPECT_EQ(On("PutItem", start + Filler(409'600 - 13) + "}").error(), "");
  EXPECT_THAT(On("PutItem", start + Filler(409'600 - 12) + "}").error(), HasSubstr("Item size"));
}

}  // namespace
}  // namespace dowser::dynamodb

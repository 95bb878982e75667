#include <algorithm>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "tests/emulator/dynamodb/session.h"

namespace dowser::dynamodb {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Reads : public Session {
 protected:
  // The sort keys found in partition "a", or the error.
  std::string Query(const std::string& sort_condition, const std::string& values,
                    const std::string& more = "") {
    const Reply reply =
        On("Query", absl::StrFormat("'KeyConditionExpression':'k = :k AND %s',"
                                    "'ExpressionAttributeValues':{':k':{'S':'a'},%s}%s",
                                    sort_condition, values, more));
    return reply.status() == 200 ? absl::StrJoin(reply.Each("/Items", "/r/S"), " ") : reply.error();
  }

  void Fill(const std::vector<std::string>& sort_keys, const std::string& more = "") {
    for (const std::string& key : sort_keys) {
      Put(absl::StrFormat("'k':{'S':'a'},'r':{'S':'%s'}%s", key, more));
    }
  }
};

TEST_F(Reads, EachKeyOperatorBoundsItsRange) {
  MakeTable("k:S/r:S");
  Fill({"a", "b", "ba", "c", "é"});
  Put("'k':{'S':'aa'},'r':{'S':'b'}");
  const std::string b = "':v':{'S':'b'}";
  EXPECT_EQ(Query("r = :v", b), "b");
  EXPECT_EQ(Query("r < :v", b), "a");
  EXPECT_EQ(Query("r <= :v", b), "a b");
  EXPECT_EQ(Query(":v < r", b), "ba c é");
  EXPECT_EQ(Query("r >= :v", b, ",'ScanIndexForward':false"), "é c ba b");
  EXPECT_EQ(Query("begins_with(r, :v)", b), "b ba");
  EXPECT_EQ(Query("r BETWEEN :v AND :w", b + ",':w':{'S':'c'}"), "b ba c");

  EXPECT_THAT(Query("r <> :v", b),
              HasSubstr("Invalid operator used in KeyConditionExpression: <>"));
  EXPECT_THAT(Query("r > :v AND r < :v", b), HasSubstr("one condition per key"));
  EXPECT_THAT(Query("x = :v", b), HasSubstr("missed key schema element: r"));
  EXPECT_THAT(Query("r = :v", "':v':{'N':'1'}"), HasSubstr("does not match schema type"));
  EXPECT_THAT(Query("r = :v", b, ",'FilterExpression':'r = :v'"), HasSubstr("key attribute: r"));
  const auto from = [&](const char* k, const char* r) {
    return Query("r >= :v", b,
                 absl::StrFormat(",'ExclusiveStartKey':{'k':{'S':'%s'},'r':{'S':'%s'}}", k, r));
  };
  EXPECT_EQ(from("a", "bb"), "c é");
  EXPECT_THAT(from("a", "a"), HasSubstr("does not match the range key predicate"));
  EXPECT_THAT(from("z", "c"), HasSubstr("outside query boundaries"));
}

TEST_F(Reads, BinaryPrefixesMayEndInAnyByte) {
  MakeTable("k:S/r:B");
  for (const char* key : {"AA==", "AAA=", "AAE=", "/w==", "//8="}) {
    Put(absl::StrFormat("'k':{'S':'a'},'r':{'B':'%s'}", key));
  }
  const auto with_prefix = [&](const char* prefix) {
    return On("Query", "'KeyConditionExpression':'k = :v AND begins_with(r, :w)'" +
                           Values("{'S':'a'}", absl::StrFormat("{'B':'%s'}", prefix)))
        .Each("/Items", "/r/B");
  };
  EXPECT_THAT(with_prefix("AA=="), ElementsAre("AA==", "AAA=", "AAE="));
  EXPECT_THAT(with_prefix("/w=="), ElementsAre("/w==", "//8="));
}

TEST_F(Reads, APageEndsAtItsLimitOrAMegabyteBeforeTheFilter) {
  MakeTable("k:S/r:S");
  Fill({"1", "2", "3", "4"}, ",'p':" + Filler(400'000));
  const Reply full = On("Scan", "'FilterExpression':'attribute_exists(z)'");
  EXPECT_EQ(full["/Count"] + " of " + full["/ScannedCount"], "0 of 3");
  EXPECT_EQ(full["/LastEvaluatedKey"], "{'k':{'S':'a'},'r':{'S':'3'}}");
  const std::string rest = "'Select':'COUNT','ExclusiveStartKey':" + full["/LastEvaluatedKey"];
  EXPECT_EQ(On("Scan", rest)[""], "{'Count':1,'ScannedCount':1}");
  EXPECT_EQ(On("Scan", rest + ",'Limit':1")["/LastEvaluatedKey/r/S"], "4");
}

TEST_F(Reads, ScansAndIndexTiesAreNotInKeyOrder) {
  MakeTable("k:S", {"index g:S ALL"});
  for (char key = 'a'; key <= 'z'; ++key) Put(absl::StrFormat("'k':{'S':'%c'},'g':{'S':'x'}", key));
  for (const char* source : {"", "'IndexName':'index'"}) {
    const std::vector<std::string> keys = On("Scan", source).Each("/Items", "/k/S");
    EXPECT_EQ(keys.size(), 26);
    EXPECT_FALSE(std::ranges::is_sorted(keys));
  }
}

TEST_F(Reads, AMultiAttributeKeyNeedsAPrefixWithoutGaps) {
  MakeTable("r:S", {"multi k:S/x:S,y:N ALL"});
  Put("'r':{'S':'ten'},'k':{'S':'a'},'x':{'S':'x'},'y':{'N':'10'}");
  Put("'r':{'S':'nine'},'k':{'S':'a'},'x':{'S':'x'},'y':{'N':'9'}");
  const std::string both = "':x':{'S':'x'},':y':{'N':'9'}";
  const std::string index = ",'IndexName':'multi'";
  EXPECT_EQ(Query("y >= :y AND x = :x", both, index), "nine ten");
  const char* gap = "attributes x must have equality conditions";
  EXPECT_THAT(Query("x >= :x AND y = :y", both, index), HasSubstr(gap));
  EXPECT_THAT(Query("y = :y", "':y':{'N':'9'}", index), HasSubstr(gap));
}

TEST_F(Reads, OnlyALocalIndexFetchesWhatItLacks) {
  MakeTable("k:S/r:S", {"global k:S KEYS_ONLY", "local k:S/l:S KEYS_ONLY"});
  Fill({"1"}, ",'l':{'S':'x'},'z':{'S':'hidden'}");
  const std::string filter = ",'FilterExpression':'attribute_exists(z)'";
  EXPECT_EQ(On("Scan", "'IndexName':'local','ProjectionExpression':'z'")["/Items/0/z/S"], "hidden");
  EXPECT_EQ(On("Scan", "'IndexName':'local'" + filter)["/Items"],
            "[{'k':{'S':'a'},'l':{'S':'x'},'r':{'S':'1'}}]");
  EXPECT_EQ(On("Scan", "'IndexName':'global'" + filter)["/Count"], "0");
  EXPECT_THAT(On("Scan", "'IndexName':'global','ProjectionExpression':'z'").error(),
              HasSubstr("global does not project [z]"));
  EXPECT_THAT(On("Scan", "'IndexName':'global','ConsistentRead':true").error(),
              HasSubstr("Consistent reads are not supported"));
}

TEST_F(Reads, ABatchLeavesWhatPassesSixteenMegabytesUnprocessed) {
  MakeTable("k:N");
  std::vector<std::string> keys;
  for (int key = 0; key < 43; ++key) {
    keys.push_back(absl::StrFormat("{'k':{'N':'%d'}}", key));
    Put(absl::StrFormat("'k':{'N':'%d'},'p':%s", key, Filler(400'000)));
  }
  const Reply reply = Do("BatchGetItem",
                         "'RequestItems':{'things':{'ProjectionExpression':'k',"
                         "'Keys':[" +
                             absl::StrJoin(keys, ",") + "]}}");
  EXPECT_EQ(reply.Each("/Responses/things").size(), 41);
  EXPECT_EQ(reply["/UnprocessedKeys/things"],
            "{'Keys':[" + keys[41] + "," + keys[42] + "],'ProjectionExpression':'k'}");
}

}  // namespace
}  // namespace dowser::dynamodb

#include "absl/strings/str_format.h"
#include "tests/emulator/dynamodb/session.h"

namespace dowser::dynamodb {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

using Tables = Session;

constexpr char kThingsArn[] = "arn:aws:dynamodb:us-east-1:000000000000:table/things";

TEST_F(Tables, AreDescribedWithLiveTotals) {
  MakeTable("k:S", {"index g:S KEYS_ONLY"});
  Put("'k':{'S':'a'},'g':{'S':'x'},'other':{'S':'y'}");
  EXPECT_EQ(On("DescribeTable", "")["/Table/ItemCount"], "1");
  Put("'k':{'S':'b'}");
  const Reply reply = Do("DescribeTable", absl::StrFormat("'TableName':'%s'", kThingsArn));
  EXPECT_EQ(reply["/Table/TableStatus"] + " " + reply["/Table/WarmThroughput/Status"],
            "ACTIVE ACTIVE");
  EXPECT_EQ(reply["/Table/ItemCount"] + " " + reply["/Table/TableSizeBytes"], "2 12");
  EXPECT_EQ(reply["/Table/GlobalSecondaryIndexes/0/IndexSizeBytes"], "4");
}

TEST_F(Tables, KeepTheTotalsOfManyItemsAsIfCountedAnew) {
  MakeTable("k:S", {"index g:S KEYS_ONLY"});
  const auto totals = [this] {
    const Reply reply = On("DescribeTable", "");
    return reply["/Table/ItemCount"] + " " + reply["/Table/TableSizeBytes"] + " " +
           reply["/Table/GlobalSecondaryIndexes/0/IndexSizeBytes"];
  };
  for (int i = 1000; i < 2100; ++i) Put(absl::StrFormat("'k':{'S':'%d'},'g':{'S':'x'}", i));
  EXPECT_EQ(totals(), "1100 7700 7700");
  Put("'k':{'S':'1000'},'other':{'S':'y'}");
  Put("'k':{'S':'new'},'g':{'S':'xyz'}");
  On("DeleteItem", "'Key':{'k':{'S':'1001'}}");
  EXPECT_EQ(totals(), "1100 7705 7694");
}

TEST_F(Tables, KeepEverySettingInTheStore) {
  MakeTable("k:S/r:B", {"index g:S,h:N/i:S shown", "local k:S/l:N ALL"},
            ",'StreamSpecification':{'StreamEnabled':true,'StreamViewType':'KEYS_ONLY'},"
            "'TableClass':'STANDARD','SSESpecification':{'Enabled':true},"
            "'OnDemandThroughput':{'MaxReadRequestUnits':7},'DeletionProtectionEnabled':true,"
            "'WarmThroughput':{'WriteUnitsPerSecond':5000},'Tags':[{'Key':'a','Value':''}]");
  On("UpdateTimeToLive", "'TimeToLiveSpecification':{'Enabled':true,'AttributeName':'t'}");
  On("UpdateContinuousBackups",
     "'PointInTimeRecoverySpecification':{'PointInTimeRecoveryEnabled':true}");
  const std::string described = On("DescribeTable", "")[""];
  ASSERT_TRUE(store_.ReplaceAll(store_.databases()).ok());
  EXPECT_EQ(On("DescribeTable", "")[""], described);
  EXPECT_EQ(On("DescribeTimeToLive", "")["/TimeToLiveDescription/AttributeName"], "t");
  EXPECT_THAT(On("DescribeContinuousBackups", "")[""], HasSubstr("'RecoveryPeriodInDays':35"));
  EXPECT_EQ(Do("ListTagsOfResource", absl::StrFormat("'ResourceArn':'%s'", kThingsArn))["/Tags"],
            "[{'Key':'a','Value':''}]");
  EXPECT_THAT(On("DeleteTable", "").error(), HasSubstr("protected against deletion"));
}

// Later releases must read this row.
TEST_F(Tables, AreReadFromTheFirstStoredForm) {
  const store::Change change{"$tables", nullptr, store::Record::Row("things", R"({
    "TableName":"things","AttributeDefinitions":[{"AttributeName":"k","AttributeType":"S"}],
    "KeySchema":[{"AttributeName":"k","KeyType":"HASH"}],"DeletionProtectionEnabled":false,
    "ProvisionedThroughput":{"ReadCapacityUnits":1,"WriteCapacityUnits":2},
    "BillingMode":"PROVISIONED","Tags":[],
    "Dowser":{"Version":1,"Id":"id","Region":"eu-west-1","Created":1500,"StreamLabel":"",
              "ExpiryAttribute":"t","RecoveryDays":0}})")};
  ASSERT_TRUE(store_.Commit("dynamodb/000000000000", {&change, 1}).ok());
  const Reply reply = On("DescribeTable", "");
  EXPECT_EQ(reply["/Table/TableArn"], "arn:aws:dynamodb:eu-west-1:000000000000:table/things");
  EXPECT_EQ(reply["/Table/CreationDateTime"], "1.5");
  EXPECT_EQ(reply["/Table/ProvisionedThroughput/WriteCapacityUnits"], "2");
}

TEST_F(Tables, ANewIndexLeavesOutOlderItemsThatDoNotFitIt) {
  MakeTable("k:S");
  Put("'k':{'S':'fits'},'g':{'S':'x'}");
  Put("'k':{'S':'number'},'g':{'N':'1'}");
  const std::string create =
      "'GlobalSecondaryIndexUpdates':[{'Create':{'IndexName':'index','Projection':{'ProjectionType'"
      ":"
      "'ALL'},'KeySchema':[{'AttributeName':'g','KeyType':'HASH'}]}}]";
  EXPECT_THAT(On("UpdateTable", create).error(), HasSubstr("not defined in AttributeDefinitions"));
  On("UpdateTable", create + ",'AttributeDefinitions':[{'AttributeName':'g','AttributeType':'S'}]");
  EXPECT_THAT(On("Scan", "'IndexName':'index'").Each("/Items", "/k/S"), ElementsAre("fits"));
  EXPECT_EQ(On("UpdateItem", "'Key':{'k':{'S':'number'}},'UpdateExpression':'SET z = g'").error(),
            "");
  EXPECT_THAT(On("PutItem", "'Item':{'k':{'S':'number'},'g':{'N':'1'}}").error(),
              HasSubstr("Type mismatch for Index Key g Expected: S Actual: N IndexName: index"));

  const Reply dropped =
      On("UpdateTable", "'GlobalSecondaryIndexUpdates':[{'Delete':{'IndexName':'index'}}]");
  EXPECT_THAT(dropped.Each("/TableDescription/AttributeDefinitions", "/AttributeName"),
              ElementsAre("k"));
  EXPECT_THAT(On("Scan", "'IndexName':'index'").error(), HasSubstr("specified index: index"));
}

TEST_F(Tables, ChangingTheBillingModeNeedsEveryThroughput) {
  MakeTable("k:S", {"index g:S ALL"});
  const std::string units =
      "'ProvisionedThroughput':{'ReadCapacityUnits':1,'WriteCapacityUnits':1}";
  const std::string provisioned = "'BillingMode':'PROVISIONED'," + units;
  EXPECT_THAT(On("UpdateTable", provisioned).error(),
              HasSubstr("must be specified for index: index"));
  EXPECT_EQ(On("UpdateTable", provisioned + ",'GlobalSecondaryIndexUpdates':[{'Update':{" +
                                  "'IndexName':'index'," + units + "}}]")
                .error(),
            "");
  EXPECT_THAT(On("UpdateTable", units).error(), HasSubstr("will not change"));
  EXPECT_EQ(
      On("UpdateTable", "'BillingMode':'PAY_PER_REQUEST'")
          ["/TableDescription/GlobalSecondaryIndexes/0/ProvisionedThroughput/ReadCapacityUnits"],
      "0");
}

TEST_F(Tables, ADeletedTableTakesItsItemsWithIt) {
  MakeTable("k:S");
  Put("'k':{'S':'a'}");
  EXPECT_EQ(On("DeleteTable", "")["/TableDescription/TableStatus"], "DELETING");
  EXPECT_EQ(On("Scan", "").error(), "ResourceNotFoundException: Requested resource not found");
  MakeTable("k:N");
  EXPECT_EQ(On("Scan", "")["/Count"], "0");
}

TEST_F(Tables, TheCloudsOwnCallsAreRefusedByName) {
  EXPECT_EQ(Call("CreateGlobalTable", "").error(),
            "UnknownOperationException: Dowser does not support CreateGlobalTable");
  EXPECT_EQ(Call("Nonsense", "").error(), "UnknownOperationException: ");
  EXPECT_THAT(On("UpdateTable", "'ReplicaUpdates':[]").error(),
              HasSubstr("parameter ReplicaUpdates"));
  EXPECT_EQ(Do("DescribeEndpoints", "")["/Endpoints/0/Address"], "localhost:1");
}

TEST_F(Tables, FaultsAreReportedInAwsOrderAndWording) {
  EXPECT_THAT(
      Call("PutItem", "'TableName':'','ReturnValues':'X'").error(),
      StartsWith("ValidationException: 1 validation error detected: Value '' at 'tableName'"));
  const std::string enums = "'ReturnValues':'X','ReturnConsumedCapacity':'X','Key':{}";
  EXPECT_THAT(On("DeleteItem", enums).error(), HasSubstr("2 validation errors detected"));
  EXPECT_THAT(On("UpdateItem", enums).error(), HasSubstr("1 validation error detected"));
  EXPECT_EQ(On("DeleteItem", "'Key':{},'ReturnValues':'ALL_NEW'")["/message"],
            "1 validation error detected: ReturnValues can only be ALL_OLD or NONE");
  EXPECT_THAT(
      On("CreateTable",
         "'AttributeDefinitions':[],'KeySchema':[{'AttributeName':'k','KeyType':'HASH'}],'"
         "LocalSecondaryIndexes':[{'IndexName':'l'}],'GlobalSecondaryIndexes':[{'IndexName':'g'}]")
          .error(),
      HasSubstr("2 validation errors detected: Value 'g' at "
                "'globalSecondaryIndexes.1.member.indexName'"));
  const std::string number = "{'k':{'N':''}}";
  const std::string not_numeric = "The parameter cannot be converted to a numeric value";
  EXPECT_EQ(On("PutItem", "'Item':" + number)["/message"],
            "1 validation error detected: " + not_numeric + ": ");
  EXPECT_EQ(On("GetItem", "'Key':" + number)["/message"], not_numeric + ": ");
  EXPECT_EQ(On("Scan", "'FilterExpression':'a = :v'" + Values("{'N':''}"))["/message"],
            "ExpressionAttributeValues contains invalid value: " + not_numeric + " for key :v");
  EXPECT_THAT(On("PutItem", "'Item':{'s':{'SS':['b','a','b']}}").error(),
              HasSubstr(R"(Input collection ["a", "b", "b"] contains duplicates.)"));
  EXPECT_THAT(On("PutItem", "'Item':[]").error(), StartsWith("SerializationException"));
  EXPECT_THAT(On("PutItem", "'Item':{'k':{'S':'\xFF'}}").error(),
              StartsWith("SerializationException"));
}

}  // namespace
}  // namespace dowser::dynamodb

#include <gmock/gmock.h>

#include "suggest/dynamodb/naming.h"
#include "suggest/dynamodb/table_family.h"

namespace dowser::dynamodb {
namespace {

TEST(DynamoDbNames, OverloadedKeys) {
  for (const char* name :
       {"PK", "sk", "GSI1PK", "gs2sk", "GS1-PK", "gsi_1_pk", "rangeKey", "pk2"}) {
    EXPECT_TRUE(IsOverloadedKeyName(name)) << name;
  }
  for (const char* name : {"id", "key", "tenant_date", "task", "sortOrder", "passwordHash", ""}) {
    EXPECT_FALSE(IsOverloadedKeyName(name)) << name;
  }
}

TEST(DynamoDbNames, AreReadByTheirWords) {
  EXPECT_TRUE(IsNamedLikeIdentifier("ownerID"));
  EXPECT_FALSE(IsNamedLikeIdentifier("paid"));
  EXPECT_TRUE(IsNamedLikeCategory("order_status"));
  EXPECT_FALSE(IsNamedLikeCategory("statement"));
}

TEST(DynamoDbNames, RandomPartsOfATablesName) {
  for (const char* name : {"orders-3fa85f64", "orders-1718000000-42a7c9", "orders-4fzyo82m",
                           "orders-V1StGXR8Z5j", "orders-123e4567-e89b-12d3-a456-426614174000"}) {
    EXPECT_EQ(WithoutRandomParts(name), "orders-*");
  }
  EXPECT_EQ(WithoutRandomParts("test_9c1d2e7b_orders"), "test_*_orders");
  EXPECT_EQ(WithoutRandomParts("orders1718000000"), "orders*");
  for (const char* name : {"orders", "orders-v2", "events-2030", "oauth2tokens", "S3Objects",
                           "e2etests", "app.strengths"}) {
    EXPECT_EQ(WithoutRandomParts(name), name);
  }
}

TEST(DynamoDbNames, SettingsFindTheirTable) {
  AdviceSettings settings;
  settings.tables = {{"*", {1}}, {"orders-*", {2}}, {"orders-old", {3}}, {"users-3fa85f64", {4}}};
  EXPECT_EQ(settings.ScaleOf("carts").items, 1);
  EXPECT_EQ(settings.ScaleOf("orders-dev").items, 2);
  EXPECT_EQ(settings.ScaleOf("orders-* (PK, SK)").items, 2);
  EXPECT_EQ(settings.ScaleOf("orders-old").items, 3);
  EXPECT_EQ(settings.ScaleOf("users-*").items, 4);
}

}  // namespace
}  // namespace dowser::dynamodb

// Queries for which production's answer is on public record.

#include <gtest/gtest.h>

#include <fstream>

#include "emulator/datastore/gql_shape.h"
#include "suggest/datastore/index_rules.h"
#include "tests/support/datastore_json.h"

namespace dowser::datastore {
namespace {

TEST(ProductionCases, AllAgree) {
  std::ifstream cases(DOWSER_SHARED_DATA "/production-index-cases.jsonl");
  if (!cases) GTEST_SKIP() << "no test data in " DOWSER_SHARED_DATA;
  int checked = 0;
  for (std::string line; std::getline(cases, line); ++checked) {
    rapidjson::Document recorded;
    recorded.Parse(line);
    SCOPED_TRACE(recorded["gql"].GetString());
    const absl::StatusOr<QueryShape> shape = ShapeOfGql(recorded["gql"].GetString());
    ASSERT_EQ(shape.ok(), recorded["verdict"] != "invalid") << shape.status();
    if (!shape.ok()) continue;

    std::vector<Index> indexes;
    for (const auto& index : recorded["indexes"].GetArray()) indexes.push_back(IndexOfJson(index));
    EXPECT_EQ(MakePlan(indexes, *shape).verdict, Verdict::kServed);
    if (recorded["verdict"] == "needs") {
      const Plan plan = MakePlan({}, *shape);
      EXPECT_EQ(plan.verdict, Verdict::kUnserved);
      EXPECT_EQ(Describe(plan.missing), Describe(indexes));
    }
  }
  EXPECT_GT(checked, 70);
}

}  // namespace
}  // namespace dowser::datastore

#include <gmock/gmock.h>

#include "suggest/datastore/deploy_plan.h"
#include "suggest/index_file/terraform.h"
#include "tests/support/datastore_scenario.h"

namespace dowser::datastore {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

Index VectorIndex() { return {"K", false, {{"a"}, {.property = "v", .vector_dimension = 3}}}; }

TEST(DeployPlan, OnlyCreatesIfNothingIsRemoved) {
  const DeployPlan plan =
      PlanDeployment(NewIndexDocument("it's/index.yaml"), {}, Indexes("a t"), {});
  EXPECT_EQ(plan.command, "gcloud datastore indexes create 'it'\\''s/index.yaml'");
  EXPECT_EQ(plan.caution, "");
}

TEST(DeployPlan, AimsAtTheDatabasesOfTheChangedKinds) {
  Databases databases;
  databases.Add("K", "orders");
  databases.Add("L", "");
  const IndexDocument document = DocumentOf({});
  EXPECT_EQ(PlanDeployment(document, databases, Indexes("a t"), {}).command,
            "gcloud datastore indexes create index.yaml --database=orders");
  EXPECT_EQ(PlanDeployment(document, databases, {{"Unseen"}}, {}).command,
            "gcloud datastore indexes create index.yaml &&\n"
            "gcloud datastore indexes create index.yaml --database=orders");
}

TEST(DeployPlan, TakesTheAlphaTrackForAFileWithAVector) {
  EXPECT_EQ(PlanDeployment(DocumentOf({VectorIndex()}), {}, Indexes("a t"), {}).command,
            "gcloud alpha datastore indexes create index.yaml");
}

TEST(Terraform, HasOneResourceForEachIndex) {
  const std::string text = ToTerraform(Indexes("^ ${a} -__key__; ^ ${a} -__key__"), {}).value();
  EXPECT_EQ(text.substr(text.find(" {\n")),
            " {\n  api_scope   = \"DATASTORE_MODE_API\"\n  collection  = \"K\"\n"
            "  query_scope = \"COLLECTION_RECURSIVE\"\n\n"
            "  fields {\n    field_path = \"$${a}\"\n    order      = \"ASCENDING\"\n  }\n\n"
            "  fields {\n    field_path = \"__name__\"\n    order      = \"DESCENDING\"\n  }\n}\n");
}

TEST(Terraform, NamesTheDatabaseInAResourceOfItsOwn) {
  const std::string plain = ToTerraform(Indexes("a t"), {}).value();
  const std::string named = ToTerraform(Indexes("a t"), Databases({"orders"})).value();
  EXPECT_THAT(named, HasSubstr("  database    = \"orders\"\n"));
  EXPECT_THAT(named, Not(HasSubstr(plain.substr(0, plain.find('\n')))));
}

TEST(Terraform, PutsTheKeyBeforeAVector) {
  EXPECT_THAT(ToTerraform({VectorIndex()}, {}).value(),
              HasSubstr("\"__name__\"\n    order      = \"ASCENDING\"\n  }\n\n"
                        "  fields {\n    field_path = \"v\"\n    vector_config {\n"));
}

}  // namespace
}  // namespace dowser::datastore

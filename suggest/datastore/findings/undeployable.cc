// What gcloud's parser or the admin API would refuse.

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "suggest/datastore/deploy_plan.h"
#include "suggest/datastore/findings/finders.h"

namespace dowser::datastore {
namespace {

constexpr size_t kMaxIndexProperties = 100;
constexpr int kMaxVectorDimension = 2048;

// Why production would not build `index`; empty if it would.
std::string ObjectionTo(const Index& index) {
  const std::span<const IndexColumn> columns = DeployedColumns(index);
  if (index.columns.size() > kMaxIndexProperties) {
    return absl::StrFormat("an index may have %d properties", kMaxIndexProperties);
  }
  if (columns.empty()) return Describe(index) + " has no properties to index; remove it";
  if (columns.size() == 1 && !index.ancestor && columns[0].ordered() &&
      columns[0].property != kKeyProperty) {
    return Describe(index) + " is built in, as is every index of one property; remove it";
  }
  const auto is_vector = [](const IndexColumn& column) { return column.vector_dimension > 0; };
  if (std::ranges::any_of(columns.first(columns.size() - 1), is_vector)) {
    return Describe(index) + " may have one vector, as its last property";
  }
  if (columns.back().vector_dimension > kMaxVectorDimension) {
    return absl::StrFormat("%s may have a vector of at most %d dimensions", Describe(index),
                           kMaxVectorDimension);
  }
  return "";
}

}  // namespace

void FindUndeployable(Reporter& reporter) {
  const Review& review = reporter.review();
  const IndexDocument& document = review.document;
  std::vector<Objection> objections = document.objections;
  for (size_t position = 0; position < document.indexes.size(); ++position) {
    std::string cause = ObjectionTo(document.indexes[position]);
    if (!cause.empty()) objections.push_back({document.entries[position].line, std::move(cause)});
  }
  if (objections.empty()) return;
  Fix fix = reporter.IndexFix("change the line by hand; Dowser rewrites none");
  const DeployPlan plan = PlanDeployment(document, review.workload.databases, {}, {});
  if (!plan.command.empty()) fix.commands = {plan.command};
  for (const Objection& objection : objections) {
    reporter.Add({.rule = &kUndeployableFile,
                  .subject = FileName(document),
                  .topic = objection.cause,
                  .message = "gcloud would refuse this file: " + objection.cause,
                  .location = reporter.AtLine(objection.line),
                  .evidence = {{"cause", objection.cause}},
                  .fix = fix});
  }
}

}  // namespace dowser::datastore

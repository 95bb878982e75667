#include "suggest/datastore/deploy_plan.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/text.h"

namespace dowser::datastore {
namespace {

constexpr char kCleanupCaution[] =
    "cleanup deletes every index of the database that this file lacks, including those of any "
    "other service that shares the database";

bool HasVectorColumn(const Index& index) {
  return std::ranges::any_of(index.columns,
                             [](const IndexColumn& column) { return column.vector_dimension > 0; });
}

std::string DatabaseFlag(const std::string& database) {
  return database.empty() ? "" : " --database=" + ShellWord(database);
}

// Waits while any index is being built, then fails unless all are ready. gcloud's own `datastore
// indexes list` knows only the default database.
void AddWait(const std::string& database, std::vector<std::string>& steps) {
  steps.push_back(absl::StrFormat(
      "while states=$(gcloud firestore indexes composite list%s --format='value(state)' || echo "
      "UNKNOWN)\n  echo \"$states\" | grep -q CREATING; do sleep 30; done",
      DatabaseFlag(database)));
  steps.emplace_back("! printf %s \"$states\" | grep -qv READY");
}

}  // namespace

DeployPlan PlanDeployment(const IndexDocument& document, const Databases& databases,
                          const std::vector<Index>& added, const std::vector<Index>& removed) {
  Databases::Names targets;
  for (const Index& index : added) targets.merge(databases.Of(index.kind));
  for (const Index& index : removed) targets.merge(databases.Of(index.kind));
  if (targets.empty()) targets = databases.All();

  std::vector<std::string> steps;
  const std::string& path = document.file;
  std::string file = ShellWord(path.starts_with('-') ? "./" + path : path);
  if (const std::string name = FileName(document); name != "index.yaml" && name != "index.yml") {
    // gcloud takes no other name or format.
    steps.emplace_back("copy=$(mktemp -d)/index.yaml");
    steps.push_back(
        absl::StrFormat("dowser indexes --index-file %s --format yaml >\"$copy\"", file));
    file = "\"$copy\"";
  }
  const bool needs_alpha = std::ranges::any_of(document.indexes, HasVectorColumn) ||
                           std::ranges::any_of(added, HasVectorColumn);
  const auto add_step = [&](std::string_view verb, const std::string& database) {
    steps.push_back(absl::StrFormat("gcloud %sdatastore indexes %s %s%s",
                                    needs_alpha ? "alpha " : "", verb, file,
                                    DatabaseFlag(database)));
  };

  // Even a change that only removes may rely on indexes that were added to the file earlier.
  for (const std::string& database : targets) add_step("create", database);
  DeployPlan plan;
  if (!removed.empty()) {
    for (const std::string& database : targets) {
      AddWait(database, steps);
      add_step("cleanup", database);
    }
    plan.caution = kCleanupCaution;
  }
  plan.command = absl::StrJoin(steps, " &&\n");
  return plan;
}

DeployPlan PlanDeployment(const IndexDocument& document, const Databases& databases,
                          const IndexChange& change) {
  std::vector<Index> removed;
  removed.reserve(change.remove.size());
  for (const size_t position : change.remove) removed.push_back(document.indexes[position]);
  return PlanDeployment(document, databases, change.add, removed);
}

}  // namespace dowser::datastore

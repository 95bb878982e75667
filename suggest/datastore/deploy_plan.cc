#include "suggest/datastore/deploy_plan.h"

#include <algorithm>
#include <map>
#include <set>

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

// What is left to do in one database. Unless its indexes are known, that is everything.
struct StepsLeft {
  bool create = true;
  bool wait = true;
  bool cleanup = true;
  std::vector<std::string> ids_to_delete;  // In place of a cleanup that would delete others too.
  std::vector<Index> bystanders;           // Those others.
};

StepsLeft StepsLeftIn(const Deployment& deployment, const IndexDocument& document,
                      const std::vector<Index>& added, const std::vector<Index>& removed) {
  std::set<Index> wanted;
  std::set<Index> unwanted;
  for (const Index& index : removed) unwanted.insert(AsDeployed(index));
  for (const std::vector<Index>* indexes : {&document.indexes, &added}) {
    for (const Index& index : *indexes) {
      if (!unwanted.contains(AsDeployed(index))) wanted.insert(AsDeployed(index));
    }
  }
  StepsLeft left{false, false, false};
  for (const Index& index : wanted) {
    const DeployedIndex* deployed = deployment.Find(index);
    left.create |= deployed == nullptr;
    left.wait |= deployed == nullptr || deployed->state != IndexState::kReady;
  }
  for (const auto& [index, deployed] : deployment.indexes) {
    if (unwanted.contains(index)) {
      left.cleanup = true;
      left.ids_to_delete.push_back(deployed.id);
    } else if (!wanted.contains(index)) {
      left.bystanders.push_back(index);
    }
  }
  if (left.bystanders.empty() || std::ranges::count(left.ids_to_delete, "") > 0)
    left.ids_to_delete.clear();
  return left;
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

  // A repeat that is removed leaves its index in the file.
  std::vector<Index> gone = removed;
  std::erase_if(gone, [&](const Index& index) {
    const auto is_same = [&](const Index& other) { return AsDeployed(other) == AsDeployed(index); };
    return !databases.deployed.empty() && std::ranges::count_if(document.indexes, is_same) +
                                                  std::ranges::count_if(added, is_same) >
                                              std::ranges::count_if(removed, is_same);
  });
  std::map<std::string, StepsLeft> left;
  for (const std::string& database : targets) {
    const auto known = databases.deployed.find(database);
    left[database] = known == databases.deployed.end()
                         ? StepsLeft()
                         : StepsLeftIn(known->second, document, added, gone);
  }

  const size_t preparations = steps.size();
  // Even a change that only removes may rely on indexes that were added to the file earlier.
  for (const auto& [database, to_do] : left) {
    if (to_do.create) add_step("create", database);
  }
  DeployPlan plan;
  for (const auto& [database, to_do] : left) {
    if (removed.empty() || !to_do.cleanup) continue;
    if (to_do.wait) AddWait(database, steps);
    for (const std::string& id : to_do.ids_to_delete)
      steps.push_back(absl::StrFormat("gcloud firestore indexes composite delete%s -- %s",
                                      DatabaseFlag(database), ShellWord(id)));
    if (!to_do.ids_to_delete.empty()) continue;
    add_step("cleanup", database);
    plan.caution = kCleanupCaution;
    if (!to_do.bystanders.empty())
      absl::StrAppend(&plan.caution, ", such as ", Describe(to_do.bystanders));
  }
  if (steps.size() > preparations) plan.command = absl::StrJoin(steps, " &&\n");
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

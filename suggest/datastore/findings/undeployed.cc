#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "suggest/datastore/deploy_plan.h"
#include "suggest/datastore/findings/finders.h"
#include "suggest/datastore/json_forms.h"

namespace dowser::datastore {
namespace {

class DeploymentComparer {
 public:
  DeploymentComparer(Reporter& reporter, const std::string& database, const Deployment& deployment)
      : reporter_(reporter),
        review_(reporter.review()),
        database_(database),
        deployment_(deployment),
        place_(database.empty() ? "production" : "production's database " + database) {}

  void FindNotDeployed() {
    const Stranded stranded = StrandedQueries();
    std::set<Index> demanded;
    for (const Index& index : review_.workload.demanded) demanded.insert(AsDeployed(index));
    for (size_t position = 0; position < review_.document.indexes.size(); ++position) {
      const Index& index = review_.index(position);
      const DeployedIndex* deployed = deployment_.Find(index);
      if (review_.original[position] != position || !IsHere(index.kind) ||
          (deployed != nullptr && deployed->state == IndexState::kReady)) {
        continue;
      }
      Finding& finding = ReportNotDeployed(position, deployed);
      if (const auto found = stranded.find(position); found != stranded.end()) {
        for (const QueryShape* query : found->second) reporter_.AddQuery(*query, finding);
        absl::StrAppend(&finding.message, ", so it would refuse ",
                        Counted(std::ssize(found->second), "query", "queries"));
      } else if (demanded.contains(AsDeployed(index))) {
        finding.message += ", and has refused a query for want of it";
      } else {
        finding.severity = Severity::kWarning;
        finding.message += "; no known query is sure to need it";
      }
    }
  }

  void FindNotDeclared() {
    std::set<Index> declared;
    for (const Index& index : review_.document.indexes) declared.insert(AsDeployed(index));
    for (const auto& [index, deployed] : deployment_.indexes) {
      if (declared.contains(index)) continue;
      Finding& finding = Report(kNotDeclared, index);
      finding.location = reporter_.AtLine(0);
      finding.message = absl::StrFormat(
          "%s has %s, which the file lacks, so a cleanup would delete it", place_, Describe(index));
      finding.fix =
          reporter_.IndexFix("declare it, unless you know that nothing uses it:", {index});
      if (!deployed.usage) continue;
      const IndexUsage& usage = *deployed.usage;
      finding.rests_on.insert(usage.source);
      finding.cost = StorageCost(usage.bytes);
      const std::string days = Counted(usage.DaysIdle(), "day", "days");
      if (usage.IsIdle(review_.workload.idle_days)) {
        absl::StrAppend(&finding.message, "; it has not been used for ", days);
        finding.fix = reporter_.IndexFix("delete it there", {}, {index});
      } else if (usage.last_used > 0) {
        absl::StrAppend(&finding.message, "; it was used ", days, " before the statistics");
      }
    }
  }

 private:
  using Stranded = std::map<size_t, std::vector<const QueryShape*>>;  // By declared index.

  bool IsHere(const std::string& kind) const {
    return review_.workload.databases.Of(kind).contains(database_);
  }

  // Those that the file serves, and what is ready does not.
  Stranded StrandedQueries() const {
    Planner ready;
    for (const auto& [index, deployed] : deployment_.indexes) {
      if (deployed.state == IndexState::kReady) ready.Add(index);
    }
    Stranded stranded;
    for (const PlannedQuery& query : review_.queries) {
      if (query.plan.used.empty() || ready.MakePlan(*query.shape).verdict <= query.plan.verdict)
        continue;
      for (const size_t position : query.plan.used)
        stranded[review_.original[position]].push_back(query.shape);
    }
    return stranded;
  }

  Finding& ReportNotDeployed(size_t position, const DeployedIndex* deployed) {
    const Index& index = review_.index(position);
    struct Wording {
      const char* state;
      const char* message;
      const char* advice;
    } wording = {"absent", "lacks", "deploy the file, and wait until the index is ready"};
    if (deployed != nullptr && deployed->state == IndexState::kBuilding)
      wording = {"building", "is still building", "wait until the index is ready"};
    if (deployed != nullptr && deployed->state == IndexState::kBroken)
      wording = {"error", "has failed to build",
                 "mend the entities that pass an index's limits; then delete the index there, and "
                 "deploy it anew"};
    Finding& finding = Report(kNotDeployed, index);
    finding.location = reporter_.AtIndex(position);
    finding.message = absl::StrFormat("%s %s %s", place_, wording.message, Describe(index));
    finding.evidence.emplace_back("state", wording.state);
    finding.fix = reporter_.IndexFix(wording.advice);
    if (deployed == nullptr)
      finding.fix.commands = {
          PlanDeployment(review_.document, review_.workload.databases, {index}, {}).command};
    return finding;
  }

  Finding& Report(const Rule& rule, const Index& index) {
    return reporter_.Add({.rule = &rule,
                          .subject = index.kind,
                          .topic = Describe(index) + (database_.empty() ? "" : " in " + database_),
                          .evidence = {{"index", ToJson(index)},
                                       {"database", database_.empty() ? "(default)" : database_}},
                          .rests_on = {deployment_.source}});
  }

  Reporter& reporter_;
  const Review& review_;
  const std::string& database_;
  const Deployment& deployment_;
  const std::string place_;
};

}  // namespace

void FindUndeployed(Reporter& reporter) {
  for (const auto& [database, deployment] : reporter.review().workload.databases.deployed) {
    DeploymentComparer comparer(reporter, database, deployment);
    comparer.FindNotDeployed();
    comparer.FindNotDeclared();
  }
}

}  // namespace dowser::datastore

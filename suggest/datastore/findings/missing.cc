#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "suggest/datastore/explanation.h"
#include "suggest/datastore/findings/finders.h"
#include "suggest/datastore/json_forms.h"
#include "suggest/datastore/write_cost.h"

namespace dowser::datastore {
namespace {

// In how many properties two indexes differ, whatever their order and direction.
size_t DifferingProperties(const Index& a, const Index& b) {
  const auto only_in = [](const Index& one, const Index& other) {
    return std::ranges::count_if(DeployedColumns(one), [&](const IndexColumn& column) {
      return std::ranges::count(other.columns, column.property, &IndexColumn::property) == 0;
    });
  };
  return only_in(a, b) + only_in(b, a);
}

class MissingIndexFinder {
 public:
  explicit MissingIndexFinder(Reporter& reporter)
      : reporter_(reporter), review_(reporter.review()) {
    for (size_t position = 0; position < review_.document.indexes.size(); ++position) {
      if (review_.IsUnused(position)) unused_[review_.index(position).kind].push_back(position);
    }
  }

  void Run() {
    std::map<std::pair<Verdict, std::vector<Index>>, std::vector<const PlannedQuery*>> groups;
    for (const PlannedQuery& query : review_.queries) {
      if (query.plan.verdict == Verdict::kServed || query.stats->source == Source::kSourceCode)
        continue;
      groups[{query.plan.verdict, query.plan.missing}].push_back(&query);
    }
    for (const auto& [lack, queries] : groups) ReportQueries(queries);
    for (const Index& index : review_.undeclared_demands) {
      if (groups.contains({Verdict::kUnserved, {index}})) continue;
      reporter_.Add({.rule = &kMissingIndex,
                     .subject = index.kind,
                     .topic = Describe(index),
                     .message = "production refused a query for want of " + Describe(index),
                     .location = reporter_.AtLine(0),
                     .evidence = {{"from_errors", true}},
                     .fix = reporter_.IndexFix(kAddIndexAdvice, {index})});
    }
  }

 private:
  // `queries` lack the same indexes.
  void ReportQueries(const std::vector<const PlannedQuery*>& queries) {
    const Plan& plan = queries[0]->plan;
    Finding& finding =
        reporter_.Add({.rule = &kMissingIndex,
                       .subject = queries[0]->shape->kind,
                       .topic = Describe(plan.missing),
                       .location = reporter_.AtLine(0),
                       .fix = reporter_.IndexFix(kAddIndexAdvice, IndexesFor(queries))});
    int64_t count = 0;
    bool inferred = true;
    for (const PlannedQuery* query : queries) {
      reporter_.AddQuery(*query->shape, finding);
      count += query->stats->count;
      inferred &= query->plan.inferred;
    }
    const std::string what = absl::StrFormat(
        "%s (%s)", Counted(queries.size(), "query", "queries"),
        count == 0 ? "listed, never run" : "run " + Counted(count, "time", "times"));
    const bool disputed = plan.verdict == Verdict::kDisputed;
    finding.message = absl::StrFormat("production %s refuse %s for want of %s",
                                      disputed ? "may" : "would", what, finding.topic);
    finding.evidence = {{"count", count}, {"disputed", disputed}, {"inferred", inferred}};
    if (disputed) {
      finding.severity = Severity::kWarning;
      finding.message += ", as only a disputed rule does without it";
      if (!plan.used.empty() && finding.origins.empty())
        finding.location = reporter_.AtIndex(plan.used[0]);
      return;
    }
    if (inferred) finding.message += ", by an inferred rule";
    LinkNearMatch(plan, finding);
  }

  std::vector<Index> IndexesFor(const std::vector<const PlannedQuery*>& queries) const {
    const Plan& plan = queries[0]->plan;
    // A split index would not do for those of them that allow no merge join.
    const bool alike = std::ranges::all_of(queries, [&](const PlannedQuery* query) {
      return std::ranges::equal(query->plan.branches, plan.branches, {}, &BranchPlan::need,
                                &BranchPlan::need);
    });
    if (!alike) return plan.missing;
    return IndexesToAdd(plan, review_.planner, review_.workload.SizesOf(queries[0]->shape->kind));
  }

  // An unused index that nearly serves a query was often made for it, before the query changed.
  void LinkNearMatch(const Plan& plan, Finding& finding) const {
    const IndexNeed& need =
        std::ranges::find(plan.branches, Verdict::kUnserved, [](const BranchPlan& branch) {
          return branch.match.verdict;
        })->need;
    const std::optional<size_t> near = NearestUnused(PerfectIndex(need));
    if (!near) return;
    const Index& index = review_.index(*near);
    if (finding.origins.empty()) finding.location = reporter_.AtIndex(*near);
    absl::StrAppend(&finding.message, "; ", Describe(index),
                    " nearly matches, and no known query uses it, but ", Shortcoming(index, need));
    finding.evidence.emplace_back("nearly_matches", ToJson(index));
  }

  std::optional<size_t> NearestUnused(const Index& missing) const {
    const auto candidates = unused_.find(missing.kind);
    if (candidates == unused_.end()) return std::nullopt;
    const auto distance = [&](size_t position) {
      return DifferingProperties(review_.index(position), missing);
    };
    const size_t nearest = std::ranges::min(candidates->second, {}, distance);
    if (distance(nearest) > 1) return std::nullopt;
    return nearest;
  }

  Reporter& reporter_;
  const Review& review_;
  std::map<std::string, std::vector<size_t>> unused_;  // By kind.
};

}  // namespace

void FindMissing(Reporter& reporter) { MissingIndexFinder(reporter).Run(); }

}  // namespace dowser::datastore

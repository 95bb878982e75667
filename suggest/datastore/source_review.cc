#include "suggest/datastore/source_review.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "base/sorted.h"

namespace dowser::datastore {
namespace {

// Whether an unresolved query may be on any property of any kind.
bool IsBoundless(const UnresolvedQuery& query) {
  const auto has_properties = [](const QueryShape& form) {
    return !QueriedProperties(form).empty();
  };
  return !query.foreign && query.kind.empty() &&
         (!query.HasOnlyKnownForms() || std::ranges::any_of(query.forms, has_properties));
}

// Apart from what its forms need.
bool MayNeed(const UnresolvedQuery& query, const Index& index) {
  if (query.IsOpen()) return query.kind.empty() || query.kind == index.kind;
  return std::ranges::any_of(index.columns, [&](const auto& column) {
    return query.properties.contains(column.property);
  });
}

size_t FilterCount(const QueryShape* shape) { return shape->branches[0].size(); }

// Marks the indexes that serve `shape`, or would have a part in serving it.
void Spare(const QueryShape& shape, const Planner& planner, std::vector<bool>& spared) {
  const Plan plan = planner.MakePlan(shape);
  for (const size_t position : plan.used) spared[position] = true;
  for (const size_t position : planner.InDoubt(shape, plan)) spared[position] = true;
  for (const BranchPlan& branch : plan.branches) {
    if (branch.match.verdict == Verdict::kServed) continue;
    for (const size_t position : planner.Usable(branch.need)) spared[position] = true;
  }
}

}  // namespace

void AddSource(SourceSurvey survey, Workload& workload) {
  const bool may_be_complete = std::ranges::none_of(survey.unresolved, IsBoundless);
  for (const SourceQuery& query : survey.queries) {
    if (query.foreign) continue;
    if (query.certain()) {
      workload.queries.try_emplace(query.forms[0], QueryStats{.source = Source::kSourceCode});
    }
    if (may_be_complete) workload.surveyed.try_emplace(query.kind(), Source::kSourceCode);
  }
  for (const UnresolvedQuery& query : survey.unresolved) workload.surveyed.erase(query.kind);
  workload.source = std::move(survey);
  const OriginFinder finder(workload.source);
  for (auto& [shape, stats] : workload.queries)
    stats.is_tests_own = stats.only_from_test_files && finder.RulesOut(shape);
}

SourcePlan PlanSourceQuery(const SourceQuery& query, const Planner& planner) {
  SourcePlan whole;
  for (const QueryShape& form : query.forms) {
    const Plan plan = planner.MakePlan(form);
    whole.verdict = std::max(whole.verdict, plan.verdict);
    whole.used.insert(whole.used.end(), plan.used.begin(), plan.used.end());
    if (plan.verdict != Verdict::kServed) whole.unserved.push_back(&form);
  }
  SortUnique(whole.used);
  if (whole.unserved.size() == 1) whole.missing = planner.MakePlan(*whole.unserved[0]).missing;
  if (whole.unserved.size() <= 1) return whole;

  // The indexes of the forms with few filters can be merged for those with more.
  std::ranges::stable_sort(whole.unserved, {}, FilterCount);
  Planner extended = planner;
  for (const QueryShape* form : whole.unserved) {
    for (Index& index : extended.MakePlan(*form).missing) {
      whole.missing.push_back(index);
      extended.Add(std::move(index));
    }
  }
  return whole;
}

std::vector<bool> SparedBySource(const SourceSurvey& survey, const Planner& planner) {
  const std::vector<Index>& indexes = planner.indexes();
  std::vector<bool> spared(indexes.size());
  for (const SourceQuery& query : survey.queries) {
    if (query.certain() && !query.foreign) continue;
    for (const QueryShape& form : query.forms) Spare(form, planner, spared);
  }
  std::set<std::string> kinds;
  for (const Index& index : indexes) kinds.insert(index.kind);
  for (const UnresolvedQuery& query : survey.unresolved) {
    if (query.foreign && query.kind.empty()) continue;
    for (QueryShape form : query.forms) {
      for (const std::string& kind : kinds) {
        form.kind = kind;
        Spare(form, planner, spared);
      }
    }
    for (size_t position = 0; position < indexes.size(); ++position) {
      if (MayNeed(query, indexes[position])) spared[position] = true;
    }
  }
  return spared;
}

std::map<std::string, Coverage> CoverageOf(const Workload& workload) {
  const OriginFinder finder(workload.source);
  std::set<const SourceQuery*> run;
  for (const auto& [shape, stats] : workload.queries) {
    if (stats.count == 0) continue;
    for (const SourceQuery* origin : finder.Find(shape)) run.insert(origin);
  }
  std::map<std::tuple<std::string, std::string, int>, bool> lines;
  for (const SourceQuery& query : workload.source.queries) {
    if (!query.foreign)
      lines[{query.kind(), query.place.file, query.place.line}] |= run.contains(&query);
  }
  std::map<std::string, Coverage> coverage;
  for (const auto& [line, was_run] : lines) {
    Coverage& kind = coverage[std::get<0>(line)];
    ++kind.queries;
    if (was_run) ++kind.run;
  }
  for (const UnresolvedQuery& query : workload.source.unresolved) {
    if (!query.foreign) ++coverage[query.kind].unresolved;
  }
  return coverage;
}

Coverage TotalCoverage(const Workload& workload) {
  Coverage total;
  for (const auto& [kind, counts] : CoverageOf(workload)) {
    total.queries += counts.queries;
    total.run += counts.run;
    total.unresolved += counts.unresolved;
  }
  return total;
}

}  // namespace dowser::datastore

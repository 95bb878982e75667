#include "scan/analysis/sites.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "absl/strings/str_cat.h"
#include "emulator/datastore/gql_shape.h"
#include "scan/queries/patterns.h"

namespace dowser::scan {
namespace {

Location LocationOf(const Place& place) { return place.module->At(place.node->line); }

std::vector<datastore::QueryShape> ValidForms(const std::vector<datastore::QueryShape>& forms) {
  std::vector<datastore::QueryShape> valid;
  for (const datastore::QueryShape& form : forms) {
    absl::StatusOr<datastore::QueryShape> checked = datastore::ShapeOfGql(ToGql(form));
    if (checked.ok()) valid.push_back(*std::move(checked));
  }
  return valid;
}

// Of its forms. An unknown one is empty.
std::set<std::string> KindsOf(const Outcome& outcome) {
  std::set<std::string> kinds;
  for (const datastore::QueryShape& form : outcome.forms) kinds.insert(form.kind);
  for (const Gap& gap : outcome.gaps) {
    if (!gap.forms.empty()) kinds.insert("");
  }
  return kinds;
}

class SiteLister {
 public:
  SiteLister(const SearchResult& search, datastore::SourceSurvey& survey)
      : search_(search), survey_(survey) {
    for (const auto& [routine, trace] : search.analyses) {
      for (const Node* function : trace.followed) {
        if (function != routine->code) followed_.insert(function);
      }
      for (const Outcome& outcome : trace.outcomes) {
        by_trail_[outcome.trail].push_back(&outcome);
        for (auto start = outcome.trail.begin() + 1; start != outcome.trail.end(); ++start) {
          seen_by_callers_.emplace(start, outcome.trail.end());
          if (outcome.end != nullptr) run_by_callers_.emplace(start, outcome.trail.end());
        }
      }
    }
  }

  void Run() {
    for (const Location& place : search_.unreadable) {
      survey_.unresolved.push_back(
          {place, "", "this code does not parse, or is too large or too deep"});
    }
    for (const StrayClause& stray : search_.strays) {
      survey_.unresolved.push_back(
          {.place = LocationOf({stray.module, stray.call}),
           .reason = "the scan cannot trace the query that gets this filter or sort order",
           .properties = {stray.property}});
    }
    for (const auto& [routine, trace] : search_.analyses) {
      for (const Outcome& outcome : trace.outcomes) Add(*routine, outcome);
      if (!trace.misses_queries) continue;
      survey_.unresolved.push_back(
          {LocationOf({routine->module, routine->code}), "", std::string(kTooComplex)});
    }
  }

 private:
  void Add(const Routine& routine, const Outcome& outcome) {
    if (IsSettledInCallee(outcome) || IsOnlyTouched(outcome)) return;
    const bool has_unseen_callers = search_.unfollowed.contains(routine.CalledAs());
    const bool is_left = outcome.provisional && outcome.end == nullptr;
    const bool is_superseded = outcome.provisional && IsKnownToOthers(routine, outcome);
    if (is_left && (has_unseen_callers || (outcome.kept && !is_superseded))) AddLost(outcome);
    if (!is_superseded) {
      AddForms(outcome);
      for (const Sample& sample : outcome.samples) AddSample(outcome, sample);
    }
    if (is_superseded && !has_unseen_callers) return;
    for (const Gap& gap : outcome.gaps) AddGap(outcome, gap);
  }

  // The outcomes of the same query in the analysis of the function `depth` calls further in.
  std::span<const Outcome* const> Deeper(const Outcome& outcome, size_t depth) const {
    const auto found = by_trail_.find(Trail(outcome.trail.begin() + depth, outcome.trail.end()));
    if (found == by_trail_.end()) return {};
    return found->second;
  }

  bool IsSettledInCallee(const Outcome& outcome) const {
    for (size_t depth = 1; depth < outcome.trail.size(); ++depth) {
      const std::span<const Outcome* const> inner = Deeper(outcome, depth);
      if (std::ranges::none_of(inner, &Outcome::provisional) &&
          std::ranges::count(inner, outcome.end, &Outcome::end) > 0) {
        return true;
      }
    }
    return false;
  }

  // Whether the routine left a kept query as it found it, and another routine runs that query.
  bool IsOnlyTouched(const Outcome& outcome) const {
    for (size_t depth = 1; outcome.end == nullptr && depth < outcome.trail.size(); ++depth) {
      for (const Outcome* inner : Deeper(outcome, depth)) {
        if (inner->kept && inner->forms == outcome.forms &&
            run_by_callers_.contains(inner->trail)) {
          return true;
        }
      }
    }
    return false;
  }

  bool IsKnownToOthers(const Routine& routine, const Outcome& outcome) const {
    const bool seen = seen_by_callers_.contains(outcome.trail);
    if (outcome.end != nullptr) return seen && followed_.contains(routine.code);
    // A query that a constructor makes has the same trail wherever it is used.
    return seen || std::ranges::any_of(Deeper(outcome, 0), [&](const Outcome* other) {
             return other->end != nullptr && other->routine != outcome.routine;
           });
  }

  // The innermost place on its trail at which the analysis says the same.
  template <typename Same>
  Location Home(const Outcome& outcome, Same same) const {
    size_t depth = outcome.trail.size() - 1;
    while (depth > 0 && std::ranges::none_of(Deeper(outcome, depth), same)) --depth;
    return LocationOf(outcome.trail[depth]);
  }

  void AddGap(const Outcome& outcome, const Gap& gap) {
    const Location place = Home(outcome, [&](const Outcome* inner) {
      return std::ranges::count(inner->gaps, gap.kind, &Gap::kind) > 0;
    });
    survey_.unresolved.push_back({place, gap.kind, gap.reason, gap.forms});
  }

  // The code that gets the query may add anything to it.
  void AddLost(const Outcome& outcome) {
    const char* reason = outcome.kept ? "the query is kept for code that the scan cannot follow"
                                      : "the query is returned to code that the scan cannot follow";
    for (const std::string& kind : KindsOf(outcome)) {
      const Location place =
          Home(outcome, [&](const Outcome* inner) { return KindsOf(*inner).contains(kind); });
      survey_.unresolved.push_back({place, kind, reason});
    }
  }

  // Code has combinations that it never runs, so a form that production refuses counts only if
  // there is no other.
  void AddForms(const Outcome& outcome) {
    if (outcome.forms.empty()) return;
    const Location place =
        Home(outcome, [&](const Outcome* inner) { return inner->forms == outcome.forms; });
    const std::vector<datastore::QueryShape> valid = ValidForms(outcome.forms);
    if (valid.empty()) {
      const absl::Status refusal = datastore::ShapeOfGql(ToGql(outcome.forms[0])).status();
      survey_.unresolved.push_back(
          {place, outcome.forms[0].kind,
           absl::StrCat("production would refuse it: ", refusal.message())});
    }
    for (Pattern& pattern : PatternsOf(valid)) {
      survey_.queries.push_back({place, std::move(pattern.gql), std::move(pattern.forms)});
    }
  }

  void AddSample(const Outcome& outcome, const Sample& sample) {
    datastore::OptionalParts optional;
    datastore::QueryShape widest = sample.required;
    for (const datastore::FilterShape& filter : sample.optional) {
      optional.filters.push_back({filter});
      widest.branches[0].push_back(filter);
    }
    std::vector<datastore::QueryShape> valid = ValidForms(sample.forms);
    if (valid.empty()) return;
    survey_.queries.push_back({.place = LocationOf(outcome.trail[0]),
                               .gql = ToGql(sample.required, optional),
                               .forms = std::move(valid),
                               .bounds = {{sample.required, std::move(widest)}}});
  }

  const SearchResult& search_;
  datastore::SourceSurvey& survey_;
  std::map<Trail, std::vector<const Outcome*>> by_trail_;
  std::set<Trail> seen_by_callers_;
  std::set<Trail> run_by_callers_;
  std::set<const Node*> followed_;  // The functions that other routines have called.
};

}  // namespace

void AddSites(const SearchResult& search, datastore::SourceSurvey& survey) {
  SiteLister(search, survey).Run();
}

}  // namespace dowser::scan

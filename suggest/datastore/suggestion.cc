#include "suggest/datastore/suggestion.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "base/status_macros.h"
#include "suggest/datastore/removal.h"
#include "suggest/datastore/solver.h"
#include "suggest/datastore/write_cost.h"

namespace dowser::datastore {
namespace {

// Steps of exact search: about a tenth of a second for all kinds together.
constexpr int64_t kSearchEffort = 20'000'000;
constexpr int64_t kLeastEffortPerKind = 20'000;
constexpr int kMaxSettlingRuns = 4;

// How many columns the query leaves the index to arrange.
size_t Freedom(const QueryShape& shape) {
  size_t most = 0;
  for (const IndexNeed& need : NeedsOf(shape)) {
    const size_t sorts = std::ranges::count(need.postfix, Role::kSort, &NeededColumn::role);
    most = std::max(most, need.postfix.size() - sorts);
  }
  return most;
}

// Those with one postfix come together, since the solver reads the same indexes for all of them.
std::vector<IndexNeed> Distinct(std::vector<const IndexNeed*> needs) {
  std::ranges::sort(needs, [](const IndexNeed* a, const IndexNeed* b) {
    return std::tie(a->postfix, *a) < std::tie(b->postfix, *b);
  });
  std::vector<IndexNeed> distinct;
  distinct.reserve(needs.size());
  for (const IndexNeed* need : needs) {
    if (distinct.empty() || distinct.back() != *need) distinct.push_back(*need);
  }
  return distinct;
}

// A pinned query keeps the indexes it uses and gets those it lacks; the solver does the rest. A
// query is pinned if a tolerated merge join serves it. It is pinned later, and all is solved again,
// if the result would change its order, or would bring an unused index into use by chance and so
// expose it to the next run.
class Suggester {
 public:
  Suggester(const Review& review, SuggestionOptions options)
      : review_(review),
        options_(options),
        declared_(review.document.indexes.size()),
        pinned_(review.queries.size(), !options.minimal) {
    if (!options.minimal) return;
    duties_ = DutiesOf(review);
    for (size_t i = 0; i < pinned_.size(); ++i) {
      pinned_[i] = std::ranges::any_of(review.queries[i].plan.branches, &Match::tolerated,
                                       &BranchPlan::match);
    }
  }

  Suggestion Run() {
    bool exact = true;
    do {
      AddForPinnedQueries();
      if (options_.minimal) exact = AddCheapest() && !any_pinned();
      PlanAll();
    } while (PinDisturbedQueries());
    while (options_.prune && DropUnused()) PlanAll();
    return Result(exact);
  }

  bool any_pinned() const {
    return std::find(pinned_.begin(), pinned_.end(), true) != pinned_.end();
  }

  // For another Run().
  bool PinUsersOfUnusedIndexes() {
    return PinQueries([&](const Plan& /*before*/, const Plan& after) {
      return std::ranges::any_of(after.used,
                                 [&](size_t at) { return at < declared_ && !IsUsed(at); });
    });
  }

 private:
  bool IsUsed(size_t position) const { return !review_.users[position].empty(); }

  void Append(Index index) {
    pool_.Add(std::move(index));
    wanted_.push_back(true);
    absent_.push_back(false);
  }

  void AddForPinnedQueries() {
    pool_ = review_.planner;
    wanted_ = review_.fixed;
    std::vector<std::tuple<int64_t, size_t, IndexNeed>> unmet;
    for (size_t i = 0; i < pinned_.size(); ++i) {
      if (!pinned_[i]) continue;
      for (const auto& [need, match] : review_.queries[i].plan.branches) {
        if (match.verdict == Verdict::kServed) {
          for (const size_t position : match.used) wanted_[position] = true;
        } else {
          // The first index to serve a query sets its order, so the least bound queries go first.
          // Then those with few equalities, whose indexes can be merged for those with more.
          unmet.emplace_back(-Freedom(*review_.queries[i].shape), PartCount(need), need);
        }
      }
    }
    absent_.assign(declared_, false);
    if (options_.minimal) {
      absent_ = wanted_;
      absent_.flip();
    }
    for (const Index& index : review_.undeclared_demands) Append(index);
    std::ranges::sort(unmet);
    for (const auto& [freedom, parts, need] : unmet) {
      for (Index& index : IndexesToAdd(need, pool_, review_.workload.SizesOf(need.kind), absent_)) {
        Append(std::move(index));
      }
    }
  }

  // Returns whether the result is exact.
  bool AddCheapest() {
    struct Problem {
      std::vector<const IndexNeed*> needs;
      std::vector<ExistingIndex> existing;
      std::vector<size_t> positions;
    };
    std::map<std::string, Problem> problems;
    for (const PlannedQuery& query : review_.queries) {
      for (const auto& [need, match] : query.plan.branches) {
        if (!match.tolerated()) problems[need.kind].needs.push_back(&need);
      }
    }
    for (size_t position = 0; position < wanted_.size(); ++position) {
      const Index& index = pool_.indexes()[position];
      const auto problem = problems.find(index.kind);
      if (problem == problems.end()) continue;
      const ExistingIndex::Standing standing = StandingOf(position);
      if (standing == ExistingIndex::Standing::kUsed) {
        for (const IndexNeed& duty : duties_[position]) problem->second.needs.push_back(&duty);
      }
      problem->second.existing.push_back({&index, standing});
      problem->second.positions.push_back(position);
    }

    bool exact = true;
    std::vector<Index> added;
    for (auto& [kind, problem] : problems) {
      const int64_t effort =
          std::max<int64_t>(kSearchEffort / problems.size(), kLeastEffortPerKind);
      const Solution solution = CheapestIndexes(Distinct(problem.needs), problem.existing,
                                                review_.workload.SizesOf(kind), effort);
      exact &= solution.exact;
      for (const size_t kept : solution.kept) wanted_[problem.positions[kept]] = true;
      added.insert(added.end(), solution.added.begin(), solution.added.end());
    }
    for (size_t position = 0; position < declared_; ++position) {
      const size_t original = review_.original[position];
      absent_[position] =
          !wanted_[position] && (options_.prune || IsUsed(original) || wanted_[original]);
    }
    // Ascending columns first, as a query that leaves the direction open has seen them so.
    std::ranges::stable_sort(added, {}, [](const Index& index) {
      return std::pair(
          std::string_view{index.kind},
          std::ranges::count(index.columns, Direction::kDescending, &IndexColumn::direction));
    });
    for (Index& index : added) Append(std::move(index));
    return exact;
  }

  ExistingIndex::Standing StandingOf(size_t position) const {
    if (wanted_[position]) return ExistingIndex::Standing::kFixed;
    return IsUsed(position) ? ExistingIndex::Standing::kUsed : ExistingIndex::Standing::kUnused;
  }

  void PlanAll() {
    plans_.clear();
    for (const PlannedQuery& query : review_.queries) {
      plans_.push_back(pool_.MakePlan(*query.shape, absent_));
    }
  }

  // Returns whether that pinned any more.
  template <typename Predicate>
  bool PinQueries(Predicate wanted) {
    bool any = false;
    for (size_t i = 0; i < plans_.size(); ++i) {
      if (pinned_[i] || !wanted(review_.queries[i].plan, plans_[i])) continue;
      pinned_[i] = true;
      any = true;
    }
    return any;
  }

  bool PinDisturbedQueries() {
    return PinQueries([&](const Plan& before, const Plan& after) {
      return after.order != before.order ||
             std::ranges::any_of(after.used, [&](size_t at) { return !wanted_[at]; });
    });
  }

  bool DropUnused() {
    std::vector<bool> needed = review_.kept;
    needed.resize(declared_ + review_.undeclared_demands.size(), true);
    needed.resize(absent_.size(), false);
    for (size_t i = 0; i < plans_.size(); ++i) {
      for (const size_t position : plans_[i].used) needed[position] = true;
      for (const size_t position : pool_.InDoubt(*review_.queries[i].shape, plans_[i])) {
        const bool repeats = position < declared_ && review_.original[position] != position;
        if (!absent_[position] && !repeats) needed[position] = true;
      }
    }
    needed.flip();
    return std::exchange(absent_, needed) != needed;
  }

  // Plans afresh, with the indexes exactly as the file will have them.
  Suggestion Result(bool exact) const {
    Suggestion result{.exact = exact};
    for (size_t position = 0; position < absent_.size(); ++position) {
      if (position < declared_ && absent_[position]) result.change.remove.push_back(position);
      if (position >= declared_ && !absent_[position]) {
        result.change.add.push_back(pool_.indexes()[position]);
      }
    }
    result.planner = Planner(Changed(review_.document.indexes, result.change));
    for (const PlannedQuery& query : review_.queries) {
      result.plans.push_back(result.change.empty() ? query.plan
                                                   : result.planner.MakePlan(*query.shape));
    }
    return result;
  }

  const Review& review_;
  const SuggestionOptions options_;
  const size_t declared_;
  std::vector<bool> pinned_;                    // For each query.
  std::vector<std::vector<IndexNeed>> duties_;  // For each declared index, if any may be replaced.
  Planner pool_;                                // The declared indexes, then the new ones.
  std::vector<bool> wanted_;  // For each of the pool: chosen, not merely left alone.
  std::vector<bool> absent_;  // For each of the pool: not in the result.
  std::vector<Plan> plans_;
};

// The change that makes `first` and then `second`, to a list of `count` indexes.
IndexChange Composed(size_t count, const IndexChange& first, const IndexChange& second) {
  IndexChange both;
  size_t next = 0;
  const auto second_removes_next = [&] {
    return std::ranges::binary_search(second.remove, next++);
  };
  for (size_t position = 0; position < count; ++position) {
    if (std::ranges::binary_search(first.remove, position) || second_removes_next()) {
      both.remove.push_back(position);
    }
  }
  for (const Index& index : first.add) {
    if (!second_removes_next()) both.add.push_back(index);
  }
  both.add.insert(both.add.end(), second.add.begin(), second.add.end());
  return both;
}

// Whether a query uses the index, or lacks others that it could be merged with.
bool HasPartInQueries(const Review& review, size_t position) {
  const auto could_use = [&](const BranchPlan& branch) {
    return branch.match.verdict != Verdict::kServed &&
           IsUsable(review.index(position), branch.need);
  };
  return !review.users[review.original[position]].empty() ||
         std::ranges::any_of(review.queries, [&](const PlannedQuery& query) {
           return std::ranges::any_of(query.plan.branches, could_use);
         });
}

// Which queries get pinned depends on the starting point, so a second run could find more to save.
// This is `suggestion` after such runs, unless they would drop an index that was unused at first.
std::optional<Suggestion> Settled(const Review& review, SuggestionOptions options,
                                  Suggestion suggestion) {
  const size_t count = review.document.indexes.size();
  for (int run = 0; run < kMaxSettlingRuns; ++run) {
    IndexDocument result{.indexes = suggestion.planner.indexes()};
    for (size_t position = 0; position < count; ++position) {
      if (std::ranges::binary_search(suggestion.change.remove, position)) continue;
      result.entries.push_back({.keep = review.kept[position]});
    }
    result.entries.resize(result.indexes.size());
    Suggestion next = Suggester(Review(result, review.workload), options).Run();
    if (next.change.empty()) break;
    next.change = Composed(count, suggestion.change, next.change);
    next.exact = false;
    const auto unused = [&](size_t position) {
      return review.original[position] == position && !HasPartInQueries(review, position);
    };
    if (!options.prune && std::ranges::any_of(next.change.remove, unused)) return std::nullopt;
    suggestion = std::move(next);
  }
  return suggestion;
}

Suggestion StableSuggestion(const Review& review, SuggestionOptions options) {
  Suggester suggester(review, options);
  while (true) {
    Suggestion suggestion = suggester.Run();
    if (!options.minimal || !suggester.any_pinned() || suggestion.change.empty()) return suggestion;
    if (std::optional<Suggestion> settled = Settled(review, options, suggestion)) {
      return *std::move(settled);
    }
    if (!suggester.PinUsersOfUnusedIndexes()) return suggestion;
  }
}

absl::Status FailedCheck(const std::string& subject) {
  return absl::InternalError("the suggestion failed its own check, so nothing is changed: " +
                             subject);
}

absl::Status CheckQueries(const Review& review, const Suggestion& suggestion) {
  for (size_t i = 0; i < review.queries.size(); ++i) {
    const Plan& before = review.queries[i].plan;
    const Plan& after = suggestion.plans[i];
    if (after.verdict != Verdict::kServed ||
        (before.verdict == Verdict::kServed && after.order != before.order)) {
      return FailedCheck(ToGql(*review.queries[i].shape));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckDuties(const Review& review, const Suggestion& suggestion) {
  if (suggestion.change.remove.empty()) return absl::OkStatus();
  const std::vector<std::vector<IndexNeed>> duties = DutiesOf(review);
  const auto is_met = [&](const IndexNeed& duty) { return suggestion.planner.Meet(duty).sure; };
  for (const size_t position : suggestion.change.remove) {
    if (!std::ranges::all_of(duties[position], is_met)) {
      return FailedCheck(Describe(review.index(position)));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Suggestion> Suggest(const Review& review, SuggestionOptions options) {
  const auto was_run = [](const PlannedQuery& query) { return query.stats->count > 0; };
  if (options.prune && std::ranges::none_of(review.queries, was_run)) {
    return absl::FailedPreconditionError(
        "--prune refuses an empty shape log, as every index would look unused; run the tests under "
        "`dowser exec` first");
  }
  Suggestion suggestion = StableSuggestion(review, options);
  RETURN_IF_ERROR(CheckQueries(review, suggestion));
  if (!options.prune) RETURN_IF_ERROR(CheckDuties(review, suggestion));
  return suggestion;
}

}  // namespace dowser::datastore

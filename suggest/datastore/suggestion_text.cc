#include "suggest/datastore/suggestion_text.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/text.h"
#include "suggest/datastore/removal.h"
#include "suggest/datastore/write_cost.h"

namespace dowser::datastore {
namespace {

bool Merges(const Plan& plan) {
  return std::ranges::any_of(plan.branches, [](const BranchPlan& branch) {
    return branch.match.verdict == Verdict::kServed && branch.match.used.size() > 1;
  });
}

class SuggestionExplainer {
 public:
  SuggestionExplainer(const Review& review, const Suggestion& suggestion)
      : review_(review),
        suggestion_(suggestion),
        result_(suggestion.planner.indexes()),
        losses_(review.planner, suggestion.planner) {}

  std::vector<std::string> Explain(SuggestionOptions options) {
    ExplainAdditions();
    for (const size_t position : suggestion_.change.remove) ExplainRemoval(position);
    ListQueries(
        "now served by a merge join, which reads more index entries:",
        [](const Plan& before, const Plan& after) { return Merges(after) && !Merges(before); });
    ListQueries("these lacked an index, and will come in another order than the tests saw:",
                [](const Plan& before, const Plan& after) { return before.order != after.order; });
    const auto is_known_idle = [&](size_t position) {
      return IsKnownIdle(review_.index(position));
    };
    const std::vector<size_t>& removed = suggestion_.change.remove;
    if (options.prune && (removed.empty() || !std::ranges::all_of(removed, is_known_idle))) {
      messages_.push_back(
          absl::StrFormat("pruning rests on %s and %s; tests seldom run all of an app's queries, "
                          "so check each removal against production",
                          Counted(review_.workload.runs, "run", "runs"),
                          Counted(review_.queries.size(), "query shape", "query shapes")));
    }
    if (options.prune || options.minimal) ExplainUnresolved();
    if (!suggestion_.change.remove.empty()) {
      messages_.emplace_back("fewer entries save storage and write latency, not billed writes");
    }
    Summarise(options);
    return std::move(messages_);
  }

 private:
  void ExplainAdditions() {
    std::vector<const PlannedQuery*> first_user(result_.size());
    for (size_t i = review_.queries.size(); i-- > 0;) {
      for (const size_t position : suggestion_.plans[i].used)
        first_user[position] = &review_.queries[i];
    }
    for (size_t at = result_.size() - suggestion_.change.add.size(); at < result_.size(); ++at) {
      std::string& message = messages_.emplace_back("add " + Describe(result_[at]));
      if (const PlannedQuery* user = first_user[at]) {
        absl::StrAppend(&message, user->plan.inferred ? ", by an inferred rule," : "", " for ",
                        ToGql(*user->shape));
      } else if (std::ranges::binary_search(review_.undeclared_demands, result_[at])) {
        message += ", which production asked for";
      }
    }
  }

  void ExplainUnresolved() {
    const int64_t count =
        std::ranges::count(review_.workload.source.unresolved, false, &UnresolvedQuery::foreign);
    if (count == 0) return;
    messages_.push_back(absl::StrFormat(
        "kept every index that %s in the source might need; `dowser scan` lists where they are",
        Counted(count, "unresolved query", "unresolved queries")));
  }

  bool IsKnownIdle(const Index& index) const {
    const Workload& workload = review_.workload;
    return !MayBeInUse(workload.databases.deployed, index, workload.idle_days) &&
           std::ranges::any_of(workload.databases.deployed, [&](const auto& database) {
             const auto found = database.second.indexes.find(AsDeployed(index));
             return found != database.second.indexes.end() && found->second.usage;
           });
  }

  void ExplainRemoval(size_t position) {
    const Index& index = review_.index(position);
    std::string message = absl::StrFormat("remove %s (line %d): ", Describe(index),
                                          review_.document.entries[position].line);
    std::set<size_t> successors;
    for (const size_t user : review_.users[position]) {
      successors.insert(suggestion_.plans[user].used.begin(), suggestion_.plans[user].used.end());
    }
    if (review_.original[position] != position) {
      absl::StrAppend(&message, "it repeats line ",
                      review_.document.entries[review_.original[position]].line);
    } else if (successors.empty()) {
      message += "no known query uses it";
      if (IsKnownIdle(index)) message += ", and production's figures show it idle";
    } else {
      std::vector<Index> replacements;
      replacements.reserve(successors.size());
      for (const size_t successor : successors) replacements.push_back(result_[successor]);
      absl::StrAppend(&message, "replaced by ", Describe(replacements));
    }
    if (const std::vector<std::string> lost = losses_.LostWith(index); !lost.empty()) {
      absl::StrAppend(&message, "\n  unlogged queries that would lose their index:\n    ",
                      absl::StrJoin(lost, "\n    "));
    }
    messages_.push_back(std::move(message));
  }

  template <typename Predicate>
  void ListQueries(std::string_view heading, Predicate listed) {
    std::string lines;
    for (size_t i = 0; i < review_.queries.size(); ++i) {
      const PlannedQuery& query = review_.queries[i];
      if (listed(query.plan, suggestion_.plans[i]))
        absl::StrAppend(&lines, "\n    ", ToGql(*query.shape));
    }
    if (!lines.empty()) messages_.push_back(std::string(heading) + lines);
  }

  std::string Size(const std::vector<Index>& indexes) const {
    int64_t entries = 0;
    for (const Index& index : indexes) {
      entries += CostOf(index, review_.workload.SizesOf(index.kind)).entries;
    }
    return absl::StrFormat("%s (%s)", Counted(indexes.size(), "index", "indexes"),
                           Counted(entries, "entry", "entries"));
  }

  void Summarise(SuggestionOptions options) {
    std::string summary =
        suggestion_.change.empty()
            ? "nothing to change: " + Size(result_)
            : absl::StrCat(Size(review_.document.indexes), " before, ", Size(result_), " after");
    summary += ", counting entries for one write of each kind";
    if (options.minimal && !review_.queries.empty()) {
      summary += suggestion_.exact ? "; no cheaper set is safe"
                                   : "; found by a heuristic, so a cheaper set may exist";
    }
    messages_.push_back(std::move(summary));
  }

  const Review& review_;
  const Suggestion& suggestion_;
  const std::vector<Index>& result_;
  LossLister losses_;
  std::vector<std::string> messages_;
};

}  // namespace

std::vector<std::string> ExplainSuggestion(const Review& review, const Suggestion& suggestion,
                                           SuggestionOptions options) {
  return SuggestionExplainer(review, suggestion).Explain(options);
}

}  // namespace dowser::datastore

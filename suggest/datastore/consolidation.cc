#include "suggest/datastore/consolidation.h"

#include <algorithm>

#include "base/status_macros.h"
#include "suggest/datastore/suggestion.h"

namespace dowser::datastore {
namespace {

// Where a query leaves its order open, the first index to serve it decides. So to sort the indexes
// can change that order.
bool OrdersAlike(const Planner& planner, const Review& review, const Suggestion& suggestion) {
  return std::ranges::equal(review.queries, suggestion.plans,
                            [&](const PlannedQuery& query, const Plan& plan) {
                              return planner.MakePlan(*query.shape).order == plan.order;
                            });
}

}  // namespace

absl::StatusOr<IndexChange> Consolidate(const IndexDocument& document,
                                        const std::set<Index>& provisional,
                                        const Workload& workload) {
  IndexChange change;
  IndexDocument settled;
  for (size_t position = 0; position < document.indexes.size(); ++position) {
    const Index& index = document.indexes[position];
    if (provisional.contains(index) && !document.entries[position].keep) {
      change.remove.push_back(position);
    } else {
      settled.indexes.push_back(index);
      settled.entries.push_back({.keep = true});
    }
  }
  const Review review(settled, workload);
  ASSIGN_OR_RETURN(const Suggestion cheapest, Suggest(review, {.minimal = true}));
  change.add = cheapest.change.add;
  std::ranges::sort(change.add);
  if (!OrdersAlike(Planner(Changed(document.indexes, change)), review, cheapest)) {
    change.add = cheapest.change.add;
    std::ranges::stable_sort(change.add, {}, &Index::kind);
  }
  if (Changed(document.indexes, change) == document.indexes) return IndexChange();
  return change;
}

}  // namespace dowser::datastore

#include "suggest/datastore/consolidation.h"

#include <algorithm>

#include "base/status_macros.h"
#include "suggest/datastore/suggestion.h"

namespace dowser::datastore {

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
  ASSIGN_OR_RETURN(Suggestion cheapest, Suggest(Review(settled, workload), {.minimal = true}));
  change.add = std::move(cheapest.change.add);
  // Within a kind the solver's order stays, as it decides which index orders a query's results.
  std::ranges::stable_sort(change.add, {}, &Index::kind);
  if (Changed(document.indexes, change) == document.indexes) return IndexChange();
  return change;
}

}  // namespace dowser::datastore

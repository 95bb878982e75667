#include "server/test_run.h"

#include <map>
#include <set>

#include "base/status_macros.h"
#include "suggest/datastore/consolidation.h"
#include "suggest/datastore/index_rules.h"

namespace dowser::server {

void TestRun::NoteQuery(const datastore::QueryShape& shape) {
  others_.EnsureJoined();
  ledger_.workload.queries.try_emplace(shape);
}

void TestRun::NoteAdded(const std::vector<datastore::Index>& indexes) {
  ledger_.provisional.insert(indexes.begin(), indexes.end());
}

absl::StatusOr<datastore::IndexChange> TestRun::End(const datastore::IndexDocument& now) {
  RETURN_IF_ERROR(others_.Collect(ledger_));
  NoteBystanders(now);
  NoteEntitySizes();
  ASSIGN_OR_RETURN(datastore::IndexChange change,
                   Consolidate(now, ledger_.provisional, ledger_.workload));
  NoteAdded(change.add);
  RETURN_IF_ERROR(others_.Leave(ledger_));
  return change;
}

// A server that shares the index file and the log, such as a `dowser serve`, may have come to rely
// on a provisional index.
void TestRun::NoteBystanders(const datastore::IndexDocument& now) {
  const datastore::Planner planner(now.indexes);
  const auto is_provisional = [&](size_t position) {
    return ledger_.provisional.contains(now.indexes[position]);
  };
  const std::shared_ptr<const observe::LogRecords> records = log_.Records();
  for (const auto& [shape, counts] : records->Of<observe::QueryRecord>()) {
    if (counts.last_seen < began_ || ledger_.workload.queries.contains(shape) ||
        settings_.IsTestOnly(shape.kind)) {
      continue;
    }
    const datastore::Plan plan = planner.MakePlan(shape);
    if (plan.verdict == datastore::Verdict::kServed &&
        std::ranges::any_of(plan.used, is_provisional)) {
      NoteQuery(shape);
    }
  }
}

// Names that no query uses may be the user's data, so they stay out of the ledger.
void TestRun::NoteEntitySizes() {
  std::map<std::string, std::set<std::string>> queried;
  for (const auto& [shape, stats] : ledger_.workload.queries) {
    const std::vector<std::string> names = QueriedProperties(shape);
    queried[shape.kind].insert(names.begin(), names.end());
  }
  for (const auto& entry : queried) {
    datastore::EntitySizes written = recorder_.SizesOf(entry.first);
    datastore::EntitySizes& sizes = ledger_.workload.kinds[entry.first].sizes;
    sizes.path_length = std::max(sizes.path_length, written.path_length);
    for (datastore::ArrayLengths& lengths : written.arrays) {
      std::erase_if(lengths,
                    [&](const auto& array) { return !entry.second.contains(array.first); });
      if (!lengths.empty()) sizes.arrays.push_back(std::move(lengths));
    }
  }
}

}  // namespace dowser::server

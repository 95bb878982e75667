#pragma once

// Test runs in several processes may add to one index file at once, and rely on each other's
// additions. So a run that ends while others go on leaves them a file beside it, `.NAME.runs`:
//
//   file = index_yaml shape_log     (the provisional indexes, then the queries and entity sizes)

#include <boost/filesystem/path.hpp>
#include <optional>
#include <set>

#include "absl/status/status.h"
#include "base/os/presence.h"
#include "suggest/datastore/workload.h"

namespace dowser::persistence {

// What runs have done that consolidation needs to know.
struct RunLedger {
  std::set<datastore::Index> provisional;  // Added to the index file by the runs themselves.
  datastore::Workload workload;            // Only its query shapes and entity sizes are set.
};

class OverlappingRuns {
 public:
  // Joins the runs on `index_file`.
  explicit OverlappingRuns(const boost::filesystem::path& index_file);

  // Joining fails while the file's folder does not exist, so this tries again.
  void EnsureJoined();

  // Whether another run is going on, or has left something for this one.
  bool Exist() const;

  // These two need the index file's lock. The first adds what ended runs have left to `ledger`. The
  // second leaves `ledger` to the runs that go on, if any, and parts from them.
  absl::Status Collect(RunLedger& ledger) const;
  absl::Status Leave(const RunLedger& ledger);

 private:
  bool IsAlone() const { return !presence_ || presence_->IsAlone(); }

  boost::filesystem::path file_;
  std::optional<os::Presence> presence_;
};

}  // namespace dowser::persistence

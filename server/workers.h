#pragma once

// A worker is one process of a test runner. It has a Datastore project and an AWS access key, both
// of its own name, and its own checkpoints and fault rules. None of that outlasts the worker: its
// data is not kept in a data directory, nor exported unless it is asked for by name.

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "emulator/checkpoints.h"
#include "emulator/faults.h"
#include "emulator/pending.h"
#include "emulator/store/store.h"

namespace dowser::server {

class Workers {
 public:
  // Of a project or an access key; and of a database in the store.
  static bool IsName(std::string_view name);
  static bool OwnsDatabase(std::string_view store_name);

  // All three must outlive this.
  Workers(store::Store& store, Checkpoints& checkpoints, Faults& faults)
      : store_(store), checkpoints_(checkpoints), faults_(faults) {}

  struct Run {
    std::string name;
    Pending hold;  // Dropping it, which must be before this object ends, releases its workers.
  };
  Run BeginRun();

  // Makes the worker `id` of a run, or resets it and clears its faults. Returns its name. The run
  // need not have been begun.
  absl::StatusOr<std::string> Start(const std::string& run, const std::string& id);

  // A worker's name that is not known yet makes a worker of no run.
  absl::Status Reset(const std::string& name);
  absl::Status SaveCheckpoint(const std::string& name, const std::string& checkpoint);
  absl::Status RestoreCheckpoint(const std::string& name, const std::string& checkpoint);
  absl::Status Release(const std::string& name);

  // For a reset of everything. A run that is still going on needs its workers' checkpoints.
  absl::Status ReleaseAllOutsideRuns();

  std::vector<std::string> Names() const;

 private:
  struct Worker {
    std::string run;
    std::map<std::string, store::Databases> checkpoints;
  };

  absl::StatusOr<Worker*> Find(const std::string& name);
  absl::Status ReleaseIf(const std::function<bool(const std::string& name)>& is_done);

  store::Store& store_;
  Checkpoints& checkpoints_;
  Faults& faults_;
  std::set<std::string> runs_;  // Those that are going on.
  std::map<std::string, Worker> workers_;
};

}  // namespace dowser::server

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "emulator/datastore/entities/id_allocator.h"
#include "emulator/datastore/entities/keys.h"
#include "emulator/datastore/entities/profile.h"
#include "emulator/datastore/index_health.h"
#include "emulator/datastore/observer.h"
#include "emulator/datastore/options.h"
#include "emulator/datastore/timeline.h"
#include "emulator/datastore/transactions/locks.h"
#include "emulator/datastore/transactions/transactions.h"

namespace dowser::datastore {

// What all requests share.
struct Backend {
  Backend(store::Store& store, const store::Clock& clock, Observer& observer,
          const Options& options)
      : options(options), observer(observer), timeline(store, clock), indexes(store) {}

  Options options;
  Observer& observer;
  Timeline timeline;
  IndexHealth indexes;
  Transactions transactions{timeline};
  Locks locks{transactions};
  std::vector<EntityProfile> profiles;                       // Scratch space for commits.
  absl::flat_hash_map<std::string, std::string> operations;  // The admin API's, by name.
};

// One attempt at a request. A method that must wait for locks changes nothing, sets `waits` and is
// called again later with the same request.
struct Call {
  Backend& backend;
  uint64_t number = 0;
  bool observed = true;  // Whether its shapes reach the observer.
  bool retried = false;  // Whether it has waited already.
  bool may_wait = true;  // False once it has waited for as long as it may.
  size_t request_bytes = 0;
  Scope scope;
  std::string store_name;

  bool waits = false;
  uint64_t committing = 0;  // The transaction to end if it is abandoned while waiting.
  std::string response;     // In wire format.

  absl::Status Wait() {
    waits = true;
    return absl::AbortedError("");
  }

  const store::Database& current() const { return backend.timeline.Current(store_name); }
};

}  // namespace dowser::datastore

#pragma once

#include <boost/circular_buffer.hpp>
#include <climits>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "emulator/datastore/entities/id_allocator.h"
#include "emulator/datastore/entities/keys.h"
#include "emulator/datastore/entities/profile.h"
#include "emulator/datastore/index_health.h"
#include "emulator/datastore/observer.h"
#include "emulator/datastore/options.h"
#include "emulator/datastore/query_lag.h"
#include "emulator/datastore/timeline.h"
#include "emulator/datastore/transactions/locks.h"
#include "emulator/datastore/transactions/open_transactions.h"
#include "emulator/datastore/waits.h"
#include "emulator/faults.h"

namespace dowser::datastore {

class Archive;

// What all requests share.
struct Backend {
  Backend(store::Store& store, const store::Clock& clock, Observer& observer,
          const Options& options)
      : options(options),
        observer(observer),
        background(store.background()),
        timeline(store, clock),
        indexes(store),
        lag(options.consistency) {}

  Options options;
  Observer& observer;
  const store::Background& background;
  Timeline timeline;
  IndexHealth indexes;
  QueryLag lag;
  Faults* faults = nullptr;
  Archive* archive = nullptr;
  Transactions transactions{timeline};
  Locks locks{transactions};
  std::vector<EntityProfile> profiles;  // Scratch space for commits.
  // The admin API's latest operations, by name and in wire format.
  boost::circular_buffer<std::pair<std::string, std::string>> operations{limits::kOperations};
};

// One attempt at a request. A method that must wait changes no data, returns Wait() and is called
// again later with the same request.
struct Call {
  Backend& backend;
  uint64_t number = 0;
  bool observed = true;  // Whether its shapes reach the observer.
  Waits waited;
  bool may_wait = true;     // False once it has waited for locks as long as it may.
  std::string_view method;  // Such as "RunQuery".
  size_t request_bytes = 0;
  int most_results = INT_MAX;  // Lowered by a fault.
  Scope scope;
  std::string store_name;

  Awaited awaits = Awaited::kNothing;
  uint64_t committing = 0;  // The transaction to end if it is abandoned while waiting.
  std::string response;     // In wire format.

  absl::Status Wait(Awaited what = Awaited::kLocks) {
    awaits = what;
    return absl::AbortedError("");
  }

  bool retried() const { return waited.for_locks || waited.for_background > 0; }

  // Writes can push an index out before its query has run again, so in the end it builds its own.
  const store::Background& background() const {
    static const store::Background kNone;
    constexpr int kMostWaits = 3;
    return waited.for_background < kMostWaits ? backend.background : kNone;
  }

  const store::Database& current() const { return backend.timeline.Current(store_name); }
};

}  // namespace dowser::datastore

#pragma once

#include <boost/circular_buffer.hpp>
#include <climits>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "emulator/datastore/entities/id_allocator.h"
#include "emulator/datastore/entities/keys.h"
#include "emulator/datastore/entities/profile.h"
#include "emulator/datastore/extras.h"
#include "emulator/datastore/index_health.h"
#include "emulator/datastore/query/metadata.h"
#include "emulator/datastore/query_lag.h"
#include "emulator/datastore/service.h"
#include "emulator/datastore/timeline.h"
#include "emulator/datastore/transactions/locks.h"
#include "emulator/datastore/transactions/open_transactions.h"
#include "emulator/request_line.h"

namespace dowser::datastore {

struct CommitScratch {
  EntityProfile written;
  EntityProfile replaced;
  std::vector<EntityProfile::KeptShape> shapes;  // One for each entity of the latest commit.
};

// What all requests share.
struct Backend : Surroundings {
  Backend(const Surroundings& surroundings, const Options& options)
      : Surroundings(surroundings), options(options) {}

  Options options;
  Timeline timeline{store, clock};
  IndexHealth indexes{store};
  IndexUses index_uses{timeline.Now()};
  QueryLag lag;
  Transactions transactions{timeline, waiting_room};
  Locks locks{transactions};
  CommitScratch commit_scratch;
  // The admin API's latest operations, by name and in wire format.
  boost::circular_buffer<std::pair<std::string, std::string>> operations{limits::kOperations};
};

// What a request has been parked for so far.
struct Waits {
  bool any = false;
  bool for_locks = false;
  int for_background = 0;

  void Add(Awaited what) {
    any = true;
    if (what == Awaited::kLocks) for_locks = true;
    if (what == Awaited::kBackground) ++for_background;
  }
};

// One attempt at a request. A method that must wait changes no data, returns Wait() and is called
// again later with the same request.
struct Call {
  Backend& backend;
  const Caller& caller;
  uint64_t number = 0;
  Waits waited;
  bool may_wait = true;     // False once it has waited for locks and files as long as it may.
  bool may_park = true;     // If not, it does the background's work itself.
  Job* job = nullptr;       // If this attempt runs as one.
  std::string_view method;  // Such as "RunQuery".
  size_t request_bytes = 0;
  int most_results = INT_MAX;  // Lowered by a fault.
  Scope scope;
  std::string store_name;
  Origin origin;
  std::optional<RequestLine> line;  // Only if it is to be printed.

  std::optional<Awaited> awaits;
  uint64_t committing = 0;  // The transaction to end if it is abandoned while waiting.
  std::string response;     // In wire format.

  absl::Status Wait(Awaited what) {
    awaits = what;
    return absl::AbortedError("The request would have to wait.");
  }

  Service::Answer TakeAnswer(const absl::Status& outcome) {
    if (!outcome.ok()) return outcome;
    return std::move(response);
  }

  // Whether a method that has much to do should wait for Awaited::kJob, and so be called as one.
  bool MayBecomeJob() const {
    return job == nullptr && may_park && backend.jobs != nullptr && backend.jobs->has_room();
  }

  // Null if nobody is to know of this call.
  Observer* observer() const { return caller.observed ? backend.observer : nullptr; }

  // Writes can push an index out before its query has run again, so in the end it builds its own.
  const store::Background& background() const {
    static const store::Background kNone;
    constexpr int kMostWaits = 3;
    return may_park && waited.for_background < kMostWaits ? backend.store.background() : kNone;
  }

  const Extras& extras() const {
    static const Extras kNone;
    return caller.extras ? *caller.extras : kNone;
  }
  IdPolicy id_policy() const { return extras().id_policy.value_or(backend.options.id_policy); }
  LagPolicy lag_policy() const { return extras().lag.value_or(backend.options.lag); }

  const store::Database& current() const { return backend.timeline.Current(store_name); }
};

}  // namespace dowser::datastore

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "emulator/faults.h"
#include "emulator/store/clock.h"
#include "emulator/store/store.h"

namespace dowser::dynamodb {

class Observer;
struct Account;

// Who is calling, as the request's headers say. Any part may be empty.
struct Caller {
  std::string_view access_key;
  std::string_view region;
  std::string_view host;
  bool observed = true;  // If not, it is spared the observer, faults and throttling.
};

// What a request that must wait keeps for its next attempt.
struct Attempts {
  int count = 0;
  // As fault rules decided at the first.
  size_t most_items = SIZE_MAX;
  absl::Duration index_lag;
};

struct Options {
  bool isolate_access_keys = false;
  bool enforce_throughput = false;
};

// In any letter case.
bool HasOperationNamed(std::string_view name);

// DynamoDB and DynamoDB Streams, in their JSON protocol. accounts.h says which tables a
// caller sees. Used from the event loop alone.
class Service {
 public:
  // All three must outlive the service. `observer` may be null.
  Service(store::Store& store, store::Clock& clock, Observer* observer = nullptr,
          Options options = {});
  ~Service();

  // They must outlive the service.
  void set_faults(Faults& faults) { faults_ = &faults; }

  static constexpr int kMustWait = 0;

  // Runs the operation that `target` (an X-Amz-Target header) names, parsing `body` in place.
  // Writes the result or the error into `reply`, and returns the HTTP status: 5xx only if the
  // store failed or a fault rule says so. With kMustWait, `body` is intact, and is to be sent again
  // after the work in the background().
  int Handle(std::string_view target, const Caller& caller, std::string& body, std::string& reply,
             Attempts& attempts);

  // The same for the program's own requests, such as "PutItem". They are not counted, and the
  // observer sees only the tables they define.
  absl::Status Run(std::string_view operation, std::string body);

  const store::Background& background() const { return store_.background(); }
  uint64_t request_count() const { return request_count_; }

 private:
  struct State;

  absl::StatusOr<Account*> AccountOf(const Caller& caller);
  absl::Status Dispatch(std::string_view name, const Caller& caller, std::string& body,
                        std::string& reply, Attempts& attempts);

  store::Store& store_;
  store::Clock& clock_;
  Observer* const observer_;
  const Options options_;
  Faults* faults_ = nullptr;
  const std::unique_ptr<State> state_;
  uint64_t request_count_ = 0;
};

}  // namespace dowser::dynamodb

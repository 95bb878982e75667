#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "emulator/store/clock.h"
#include "emulator/store/store.h"

namespace dowser::dynamodb {

class Observer;

// Who is calling, as the request's headers say. Any part may be empty.
struct Caller {
  std::string_view access_key;
  std::string_view region;
  std::string_view host;
};

// DynamoDB and DynamoDB Streams, in their JSON protocol. Every caller sees the tables in the
// store's database "dynamodb/000000000000". Used from the event loop alone.
class Service {
 public:
  // All three must outlive the service. `observer` may be null.
  Service(store::Store& store, store::Clock& clock, Observer* observer = nullptr);
  ~Service();

  // Runs the operation that `target` (an X-Amz-Target header) names, parsing `body` in place.
  // Writes the result or the error into `reply`, and returns the HTTP status: 500 only if the
  // store failed.
  int Handle(std::string_view target, const Caller& caller, std::string& body, std::string& reply);

  // The same for the program's own requests, such as "PutItem". They are not counted, and the
  // observer sees only the tables they define.
  absl::Status Run(std::string_view operation, std::string body);

  // Forgets what was derived from the store's former contents: stream records and request tokens.
  void DataReplaced();

  uint64_t request_count() const { return request_count_; }

 private:
  struct State;

  absl::Status Dispatch(std::string_view name, const Caller& caller, Observer* observer,
                        std::string& body, std::string& reply);

  store::Clock& clock_;
  Observer* const observer_;
  const std::unique_ptr<State> state_;
  uint64_t request_count_ = 0;
};

}  // namespace dowser::dynamodb

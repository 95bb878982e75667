#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "emulator/store/clock.h"
#include "emulator/store/store.h"

namespace dowser::dynamodb {

// Who is calling, as the request's signature says. Either part may be empty.
struct Caller {
  std::string_view access_key;
  std::string_view region;
};

// DynamoDB and DynamoDB Streams, in their JSON protocol. Used from the event loop alone.
class Service {
 public:
  Service(store::Store& store, store::Clock& clock) : store_(store), clock_(clock) {}

  // Runs the operation that `target` (an X-Amz-Target header) names, parsing `body` in place.
  // Writes the result or the error into `reply`, and returns the HTTP status.
  int Handle(std::string_view target, const Caller& caller, std::string& body, std::string& reply);

  // Forgets what was derived from the store's former contents.
  void DataReplaced() {}

  uint64_t request_count() const { return request_count_; }

 private:
  store::Store& store_;
  store::Clock& clock_;
  uint64_t request_count_ = 0;
};

}  // namespace dowser::dynamodb

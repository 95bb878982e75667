#pragma once

#include "absl/status/status.h"
#include "emulator/datastore/methods/call.h"
#include "google/protobuf/message.h"

namespace dowser::datastore {

// Applies the fault rules to a request: fails it, or lowers the call's `most_results`.
// REQUIRES: the backend has faults.
absl::Status InjectFaults(Call& call, const google::protobuf::Message& request);

}  // namespace dowser::datastore

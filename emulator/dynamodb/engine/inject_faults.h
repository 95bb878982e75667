#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "emulator/dynamodb/service.h"
#include "emulator/dynamodb/wire/json.h"
#include "emulator/faults.h"

namespace dowser::dynamodb {

// Applies the fault rules to a request: fails it, or sets `most_items` and `index_lag`.
absl::Status InjectFaults(Faults& faults, std::string_view access_key, Json request,
                          std::string_view operation, Attempts& attempts);

}  // namespace dowser::dynamodb

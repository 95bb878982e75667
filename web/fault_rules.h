#pragma once

// Fault rules in JSON, as docs/faults.md describes them.

#include <string_view>

#include "absl/status/statusor.h"
#include "base/json_text.h"
#include "emulator/faults.h"

namespace dowser::web {

// Refuses a rule that could never fire.
absl::StatusOr<FaultRule> ParseFaultRule(std::string_view json);

JsonText ToJson(const FaultRule& rule);

}  // namespace dowser::web

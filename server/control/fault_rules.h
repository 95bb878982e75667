#pragma once

// Fault rules in JSON, as docs/faults.md describes them.

#include "absl/status/status.h"
#include "base/json_text.h"
#include "emulator/faults.h"
#include "server/control/arguments.h"

namespace dowser::server {

// Refuses a rule that could never fire. One for a worker becomes one for each API that it fits.
absl::Status AddFaultRule(Arguments& arguments, Faults& faults);

JsonText RuleJson(const FaultRule& rule);

}  // namespace dowser::server

#pragma once

#include "absl/status/statusor.h"
#include "observe/log_records.h"
#include "suggest/evidence.h"

namespace dowser::persistence {

// Reads the records of every API, and the settings in the nearest dowser.yaml. Any thread may call
// it.
absl::StatusOr<Evidence> GatherEvidence(const observe::LogRecords& records);

}  // namespace dowser::persistence

#pragma once

#include "absl/status/status.h"
#include "emulator/dynamodb/engine/reads.h"
#include "emulator/dynamodb/partiql/statement.h"

namespace dowser::dynamodb {

// Sets the plan's ranges, their order and its key condition from a SELECT's WHERE and ORDER BY.
// The ranges hold every item that can meet the WHERE. REQUIRES: the plan has its table and index.
absl::Status PlanKeyRanges(const Statement& statement, ReadPlan& plan);

}  // namespace dowser::dynamodb

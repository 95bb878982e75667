#pragma once

#include <cstdint>

#include "absl/time/time.h"
#include "emulator/datastore/index_gate.h"
#include "emulator/datastore/messages.h"
#include "emulator/datastore/query/cursor.h"

namespace dowser::datastore {

// Names the indexes that production would read. Those that are missing count as declared.
void ExplainPlan(const QueryShape& shape, const Admission& admission, api::PlanSummary& summary);

// What production would scan and bill. `returned` differs from the tally's results in an
// aggregation and a nearest-neighbour search.
void ExplainExecution(const QueryShape& shape, const Tally& tally, int64_t returned,
                      absl::Duration took, api::ExecutionStats& stats);

}  // namespace dowser::datastore

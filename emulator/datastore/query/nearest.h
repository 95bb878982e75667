#pragma once

#include <cstdint>
#include <string>

#include "emulator/datastore/query/query_run.h"
#include "emulator/datastore/query/results.h"

namespace dowser::datastore {

// Appends the fields of the one QueryResultBatch, all but its read time, that holds the nearest of
// the run's results. Returns how many those are.
int64_t AppendNearest(QueryRun& run, const api::FindNearest& search, const ResultWriter& writer,
                      std::string& out);

}  // namespace dowser::datastore

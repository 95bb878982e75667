#pragma once

#include "emulator/datastore/query/query_run.h"

namespace dowser::datastore {

// Takes the run's results. REQUIRES: its query was compiled with these aggregations.
void Aggregate(QueryRun& run, const Aggregations& aggregations, api::AggregationResult& result);

}  // namespace dowser::datastore

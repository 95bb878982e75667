#pragma once

#include "observe/log_records.h"
#include "suggest/datastore/workload.h"

namespace dowser::observe {

datastore::Workload ReadDatastoreWorkload(const LogRecords& records);

}  // namespace dowser::observe

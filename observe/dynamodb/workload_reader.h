#pragma once

#include "observe/log_records.h"
#include "suggest/dynamodb/workload.h"

namespace dowser::observe {

// What the log says of DynamoDB. Each table has its latest definition, and only the accesses that
// fit it.
dynamodb::Workload ReadDynamoDbWorkload(const LogRecords& logged);

}  // namespace dowser::observe

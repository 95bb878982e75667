#pragma once

#include "observe/log_records.h"

namespace dowser::observe {

// DynamoDB's records, with those merged that come from the same code:
// - The tables of a family are one table. It keeps its own name if there was only one.
// - A request that found nothing, or a filter that found only some of its types, counts with the
//   same request that found more.
LogRecords FoldDynamoDbRecords(const LogRecords& records);

}  // namespace dowser::observe

#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "persistence/log_records.h"
#include "suggest/datastore/index.h"

namespace dowser::cli {

// The body of GET /_dowser/api/shapes: Datastore's queries, then DynamoDB's reads and writes.
absl::StatusOr<std::string> ListShapes(const persistence::LogRecords& records,
                                       const std::vector<datastore::Index>& declared);

}  // namespace dowser::cli

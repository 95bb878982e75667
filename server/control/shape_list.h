#pragma once

#include <string>
#include <vector>

#include "observe/log_records.h"
#include "suggest/datastore/index.h"

namespace dowser::server {

// The body of GET /_dowser/api/shapes: Datastore's queries, then DynamoDB's reads and writes.
std::string ListShapes(const observe::LogRecords& records,
                       const std::vector<datastore::Index>& declared);

}  // namespace dowser::server

#pragma once

#include <string>
#include <vector>

#include "suggest/datastore/index.h"
#include "suggest/evidence.h"

namespace dowser::server {

// The body of GET /_dowser/api/shapes: Datastore's queries, then DynamoDB's reads and writes.
std::string ListShapes(const Evidence& evidence, const std::vector<datastore::Index>& declared);

}  // namespace dowser::server

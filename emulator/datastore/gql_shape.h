#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "suggest/datastore/query_shape.h"

namespace dowser::datastore {

// The shape of a GQL query or aggregation, whose values may be literals or unbound placeholders
// (@1, @name). Fails as production would for a query that is not valid.
absl::StatusOr<QueryShape> ShapeOfGql(std::string_view text);

}  // namespace dowser::datastore

#pragma once

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "suggest/datastore/query_shape.h"

namespace dowser::datastore {

// The shape of a GQL query or aggregation, whose values may be literals or unbound placeholders
// (@1, @name), in either dialect. Fails as production would for a query that is not valid.
absl::StatusOr<QueryShape> ShapeOfGql(std::string_view text);

// The same for each choice of the optional parts that `text` has in square brackets.
absl::StatusOr<std::vector<QueryShape>> FormsOfGql(std::string_view text);

}  // namespace dowser::datastore

#pragma once

// Square brackets around a part of a query, in Dowser's lists of queries, make it optional.

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace dowser::datastore::gql {

// The query with each choice of its optional parts, which may be nested. Where the first condition
// is left out, WHERE takes the place of the next one's AND, or goes too.
absl::StatusOr<std::vector<std::string>> ExpandOptionalParts(std::string_view query);

}  // namespace dowser::datastore::gql

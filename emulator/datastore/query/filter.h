#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "emulator/datastore/query/query.h"

namespace dowser::datastore {

// Checks `filter` and fills in the ancestor and the branches of `query` and of its shape, which
// must have its sorts already. Returns the number of comparisons in it.
absl::StatusOr<int> CompileFilter(const api::Filter& filter, const Scope& scope,
                                  std::string_view space, Query& query);

}  // namespace dowser::datastore

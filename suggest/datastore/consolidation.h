#pragma once

// A run adds each index as a query asks for it, so what it adds depends on the order of the tests.
// Consolidation puts that right at its end.

#include <set>

#include "absl/status/statusor.h"
#include "suggest/datastore/workload.h"
#include "suggest/index_file/index_document.h"

namespace dowser::datastore {

// The change that replaces the `provisional` indexes of `document` by the cheapest ones that serve
// `workload` together with its others. Those others, and any that the user has marked to be kept,
// are not touched. The result depends only on them and on `workload`.
absl::StatusOr<IndexChange> Consolidate(const IndexDocument& document,
                                        const std::set<Index>& provisional,
                                        const Workload& workload);

}  // namespace dowser::datastore

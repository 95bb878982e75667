#pragma once

// Production's rules on what a query needs of composite indexes, as docs/indexes.md states them.

#include <span>
#include <vector>

#include "suggest/datastore/index_need.h"
#include "suggest/datastore/query_shape.h"

namespace dowser::datastore {

// The different needs of the branches that built-in indexes do not serve, and after them the
// precautions. Together they are safe under every reading of the rules.
std::vector<IndexNeed> NeedsOf(const QueryShape& shape);

// Plan::order, given the columns that the serving index ends in, or none for the perfect order.
std::vector<Sort> ResultOrder(const QueryShape& shape, std::span<const IndexColumn> served_by);

// Whether `shape` has a feature for which Google publishes no executable rule.
bool RestsOnInference(const QueryShape& shape);

// Whether `shape` has a sort that changes nothing. The rules give such a sort no column, though
// some apps declare one.
bool HasIdleSort(const QueryShape& shape);

}  // namespace dowser::datastore

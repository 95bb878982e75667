#pragma once

// What production bills for a query: https://cloud.google.com/datastore/pricing.

#include <algorithm>
#include <cstdint>

#include "suggest/datastore/index_rules.h"
#include "suggest/datastore/query_shape.h"

namespace dowser::datastore {

struct QueryBill {
  bool reads_entities = false;  // Otherwise an index holds all that it asks for.
  int64_t entities = 0;
  int64_t index_entries = 0;
  int64_t small_operations = 0;
  int64_t reads = 0;  // For those entities and entries.

  // A query that reads nothing is still billed once.
  int64_t total_reads() const { return std::max<int64_t>(reads, 1); }
};

// Whether production would read several indexes in step, and so read entries that do not match.
bool UsesMergeJoin(const QueryShape& shape, const Plan& plan);

// `rows` are those returned and those skipped by an offset.
QueryBill BillFor(const QueryShape& shape, int64_t rows, int64_t entries_read);

}  // namespace dowser::datastore

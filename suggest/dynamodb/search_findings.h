#pragma once

// needs-search-engine.

#include <vector>

#include "suggest/dynamodb/index_plan.h"

namespace dowser::dynamodb {

// Reports the reads of one key condition if they are a search page, and returns whether it did.
// Scans that have a filter in common are instead made to ask for an index on that alone.
bool ReportSearchPage(TableReview& review, std::vector<FilteredRead>& reads);

// Reports a Scan that looks for text inside a value, and returns whether it did.
bool ReportTextSearch(TableReview& review, const FilteredRead& read);

}  // namespace dowser::dynamodb

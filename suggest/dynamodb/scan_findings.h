#pragma once

// full-scan.

#include "suggest/dynamodb/index_plan.h"

namespace dowser::dynamodb {

// Whether a read is a test's way to find its own items and delete them. One that is known to come
// from a line of the app is not.
bool IsCleanUp(const PatternStats& stats);

bool IsFromApp(const PatternStats& stats);

// For a Scan that no equality narrows. Returns the index that it sends the read to, if any.
std::string ReportFullScan(TableReview& review, const FilteredRead& read);

}  // namespace dowser::dynamodb

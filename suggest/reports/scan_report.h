#pragma once

// What `dowser scan` prints: the source's queries with their verdicts, and the tests' coverage.

#include <string>

#include "base/json_text.h"
#include "suggest/datastore/index_rules.h"
#include "suggest/datastore/workload.h"

namespace dowser::datastore {

std::string ScanAsText(const Workload& workload, const Planner& planner);
JsonText ScanAsJson(const Workload& workload, const Planner& planner);

// Such as "12 queries in the source, of which the tests ran 3, and 1 unresolved".
std::string SummariseCoverage(const Workload& workload);

}  // namespace dowser::datastore

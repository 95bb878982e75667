#pragma once

// The changes to DynamoDB tables that `dowser suggest` prints.

#include <string>
#include <vector>

#include "suggest/dynamodb/table_advice.h"

namespace dowser::dynamodb {

struct SuggestionOptions {
  bool minimal = false;  // Also replace or drop indexes whose reads can be served for less.
  bool prune = false;    // Also drop indexes that no logged request reads.
};

struct Suggestion {
  std::vector<TableChange> changes;  // At most one for each table.
  std::vector<std::string> reasons;
};

// The fixes of the findings that are neither silenced nor doubtful.
Suggestion Suggest(const Workload& workload, const AdviceSettings& settings,
                   SuggestionOptions options);

}  // namespace dowser::dynamodb

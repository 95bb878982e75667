#pragma once

// The review of DynamoDB tables that docs/dynamodb-advisor.md describes.

#include <vector>

#include "suggest/advice_settings.h"
#include "suggest/dynamodb/table_change.h"
#include "suggest/dynamodb/workload.h"
#include "suggest/finding.h"

namespace dowser::dynamodb {

struct Advice {
  Finding finding;
  TableChange change;     // May be empty.
  bool doubtful = false;  // The evidence speaks against the change, or is too weak to delete on.
};

// The indexes that it creates have distinct names and together keep within the quotas.
std::vector<Advice> Advise(const Workload& workload, const AdviceSettings& settings);

}  // namespace dowser::dynamodb

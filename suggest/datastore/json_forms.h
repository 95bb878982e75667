#pragma once

// The JSON form of each of these is the same in every command, report and log.

#include <vector>

#include "base/json_text.h"
#include "suggest/datastore/index.h"
#include "suggest/datastore/index_rules.h"
#include "suggest/datastore/query_shape.h"

namespace dowser::datastore {

JsonText ToJson(const Index& index);
JsonText ToJson(const std::vector<Index>& indexes);

// The members `query`, `verdict`, `inferred`, `indexes`, `missing` and `order`.
JsonText::Members PlanMembers(const QueryShape& shape, const Plan& plan,
                              const std::vector<Index>& declared);

}  // namespace dowser::datastore

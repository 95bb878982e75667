#pragma once

// Datastore's rules, as docs/advisor.md describes them. Each is written in findings/.

#include <vector>

#include "suggest/advice_settings.h"
#include "suggest/datastore/review.h"
#include "suggest/finding.h"

namespace dowser::datastore {

std::vector<Finding> FindFaults(const Review& review, const AdviceSettings& settings);

}  // namespace dowser::datastore

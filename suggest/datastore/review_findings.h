#pragma once

// Datastore's rules, as docs/advisor.md describes them.

#include <string>
#include <vector>

#include "suggest/advice_settings.h"
#include "suggest/datastore/review.h"
#include "suggest/finding.h"

namespace dowser::datastore {

// Each appends to `findings`. The first looks at the index file, the second at what was written
// and how it was queried.
void FindIndexFaults(const Review& review, const AdviceSettings& settings,
                     std::vector<Finding>& findings);
void FindDataFaults(const Review& review, const AdviceSettings& settings,
                    std::vector<Finding>& findings);

// A fix that adds and removes these indexes, if any, with the commands that deploy the change.
Fix IndexFix(const std::string& index_file, std::string advice, const std::vector<Index>& add = {},
             const std::vector<Index>& remove = {});

// `verb` is create or cleanup.
std::string DeployCommand(const std::string& index_file, std::string_view verb);

}  // namespace dowser::datastore

#pragma once

#include <string>
#include <vector>

#include "suggest/datastore/suggestion.h"

namespace dowser::datastore {

// The reasons for a suggestion and its risks, as messages of one or more lines.
std::vector<std::string> ExplainSuggestion(const Review& review, const Suggestion& suggestion,
                                           SuggestionOptions options);

}  // namespace dowser::datastore

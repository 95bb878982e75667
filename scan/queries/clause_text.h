#pragma once

// The clauses that libraries take as strings.

#include <optional>
#include <string_view>
#include <vector>

#include "scan/values/state.h"

namespace dowser::scan {

// A filter from text such as "due <=", "tags in" or "done".
std::optional<Clause> ParseCondition(std::string_view text);

// A sort from text such as "-due". Its name is empty if there is none.
Clause ParseSort(std::string_view text);

// The clauses of a whole GQL query, or of what follows its kind. A hole may stand for a value.
// What cannot be read gives an unknown clause, after the kind if that is plain.
std::vector<Clause> ParseGql(State& state, const Text& gql, bool whole);

}  // namespace dowser::scan

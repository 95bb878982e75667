#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scan/queries/samples.h"
#include "scan/values/state.h"
#include "suggest/datastore/query_shape.h"

namespace dowser::scan {

inline constexpr std::string_view kTooComplex = "the code is too complex to follow";

// What could not be found out about a query.
struct Gap {
  std::string kind;  // Empty if it is unknown.
  std::string reason;
  std::vector<datastore::QueryShape> forms;  // All of them, if only their kind is unknown.
};

// What became of one query in one analysis.
struct Outcome {
  const Routine* routine = nullptr;
  Trail trail;                // To where it was started.
  const Node* end = nullptr;  // Where it was run or lost sight of; null if it was left to others.
  std::vector<datastore::QueryShape> forms;
  std::vector<Sample> samples;  // In place of too many forms.
  std::vector<Gap> gaps;
  bool provisional = false;          // The routine's callers know more about it.
  bool kept = false;                 // It was left in a global or a field.
  std::vector<const Node*> skipped;  // Calls that may fill its gaps.
};

// The shapes in which the library may send `query` on the present path.
Outcome Conclude(State& state, const Query& query);

}  // namespace dowser::scan

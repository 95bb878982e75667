#pragma once

// The shapes that a query's guarded clauses can make.

#include <optional>
#include <span>
#include <vector>

#include "scan/values/state.h"
#include "suggest/datastore/query_shape.h"

namespace dowser::scan {

// A query's clauses stand in a row, each group before its members.
struct Step {
  const Clause* clause;
  Guard guard;
  bool in_any_of = false;
  size_t end = 0;  // The position after its members.
};

// The clauses that can be present on the path. False if there are too many for all to be added.
bool Flatten(State& state, const std::vector<Part>& parts, std::vector<Step>& steps);

// What is sent if the steps marked in `present` are: several shapes if the library `splits` them,
// and none if they have too many branches.
std::vector<datastore::QueryShape> ShapesOf(std::span<const Step> steps,
                                            const std::vector<bool>& present, bool splits);

// Every shape that is possible when `guard` holds, sorted, or nothing if there are too many.
std::optional<std::vector<datastore::QueryShape>> AllForms(const State& state,
                                                           std::span<const Step> steps, Guard guard,
                                                           bool splits);

}  // namespace dowser::scan

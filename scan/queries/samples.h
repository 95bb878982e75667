#pragma once

// A search page with 20 optional filters has a million forms, which cannot all be listed.

#include <span>
#include <vector>

#include "scan/queries/forms.h"

namespace dowser::scan {

// A query whose forms differ only in their equalities.
struct Sample {
  datastore::QueryShape required;
  std::vector<datastore::FilterShape> optional;
  // Forms that the code can send: the least, and the least with each optional filter. If indexes
  // serve these, then merge joins serve the others.
  std::vector<datastore::QueryShape> forms;
};

// One for each choice of the other clauses that is possible when `guard` holds; none if those are
// many too.
std::vector<Sample> SampleForms(State& state, std::span<const Step> steps, Guard guard,
                                bool splits);

}  // namespace dowser::scan

#pragma once

// What `dowser suggest` would make of an index file.

#include <vector>

#include "absl/status/statusor.h"
#include "suggest/datastore/review.h"

namespace dowser::datastore {

struct SuggestionOptions {
  bool minimal = false;  // Replace the indexes that logged queries use by the cheapest set.
  bool prune = false;    // Drop the indexes that they do not use.
};

struct Suggestion {
  IndexChange change;
  Planner planner;          // The indexes after the change,
  std::vector<Plan> plans;  // and how they serve each query of the review.
  bool exact = true;        // With `minimal`: no set is cheaper.
};

// Every logged query has been checked to be served by the result, beyond dispute. One that was
// served before keeps its order.
absl::StatusOr<Suggestion> Suggest(const Review& review, SuggestionOptions options);

}  // namespace dowser::datastore

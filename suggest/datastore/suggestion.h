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
  bool exact = true;        // With `minimal`: no safe set is cheaper.
};

// The result has been checked: every known query is served beyond dispute, and one that was served
// before keeps its order. Unless it prunes, all the duties of what it removes are met (removal.h).
absl::StatusOr<Suggestion> Suggest(const Review& review, SuggestionOptions options);

}  // namespace dowser::datastore

#pragma once

// The entries that indexes take on each write, which cost storage and latency. Tests hold less data
// than production, so the largest arrays and the longest key path that were logged stand for all
// writes.

#include <cstdint>
#include <vector>

#include "suggest/datastore/index.h"
#include "suggest/datastore/index_rules.h"
#include "suggest/datastore/workload.h"

namespace dowser::datastore {

struct WriteCost {
  int64_t entries = 1;
  // Set if the index explodes: two or more of its columns were arrays in one entity.
  const ArrayLengths* exploding = nullptr;
};

WriteCost CostOf(const Index& index, const EntitySizes& sizes);

// The most values that `property` had; at least 1.
int64_t LongestArray(std::string_view property, const EntitySizes& sizes);

// `need` itself or, where its perfect index explodes and a merge join is both sure and no dearer,
// one need for each array among its equalities.
std::vector<IndexNeed> SplitIfExploding(const IndexNeed& need, const EntitySizes& sizes);

// The indexes to add to those of `planner`, less the `absent` ones, so that `need` is surely met.
// REQUIRES: `need` is arranged, as in a BranchPlan.
std::vector<Index> IndexesToAdd(const IndexNeed& need, const Planner& planner,
                                const EntitySizes& sizes, const std::vector<bool>& absent = {});

// The same for every branch of `plan` that is not served, without repeats.
std::vector<Index> IndexesToAdd(const Plan& plan, const Planner& planner, const EntitySizes& sizes);

}  // namespace dowser::datastore

#pragma once

// The cheapest indexes for one kind: the fewest entries per write, then the fewest that explode,
// then the fewest indexes, then the fewest new ones.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "suggest/datastore/index_need.h"
#include "suggest/datastore/workload.h"

namespace dowser::datastore {

struct ExistingIndex {
  // An unused index counts at its full cost although it may stay anyway. If it were free, it would
  // replace a cheaper one, and be replaced in turn by the next run.
  enum class Standing { kFixed, kUsed, kUnused };

  const Index* index = nullptr;
  Standing standing = Standing::kUsed;
};

struct Solution {
  std::vector<size_t> kept;  // Positions among the existing indexes, the fixed ones aside.
  std::vector<Index> added;
  bool exact = true;  // No set is cheaper.
};

// `needs` are arranged, different and of one kind. Their order breaks ties. `effort` is as in
// LightestCover().
Solution CheapestIndexes(std::span<const IndexNeed> needs, std::span<const ExistingIndex> existing,
                         const EntitySizes& sizes, int64_t effort);

}  // namespace dowser::datastore

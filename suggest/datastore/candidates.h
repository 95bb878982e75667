#pragma once

#include <span>
#include <vector>

#include "suggest/datastore/index_need.h"
#include "suggest/datastore/workload.h"

namespace dowser::datastore {

struct Candidates {
  std::vector<Index> indexes;  // Together they meet every need.
  // Whether they include, for any index at all, one that is as useful and no dearer.
  bool complete = true;
};

// The indexes worth considering for `needs`, which are arranged and of one kind.
Candidates CandidatesFor(std::span<const IndexNeed> needs, const EntitySizes& sizes);

}  // namespace dowser::datastore

#pragma once

#include <cstddef>
#include <vector>

#include "suggest/datastore/index_rules.h"
#include "suggest/datastore/workload.h"
#include "suggest/index_file/index_document.h"

namespace dowser::datastore {

struct PlannedQuery {
  const QueryShape* shape = nullptr;
  const QueryStats* stats = nullptr;
  Plan plan;
};

// A workload planned against an index file: where both findings and suggestions start. It points
// into the two.
struct Review {
  Review(const IndexDocument& declared, const Workload& logged);

  const Index& index(size_t position) const { return document.indexes[position]; }

  // Whether nothing that is known speaks for the index. A repeat of another is not unused.
  bool IsUnused(size_t position) const {
    return original[position] == position && users[position].empty() && !fixed[position];
  }

  const IndexDocument& document;
  const Workload& workload;
  Planner planner;
  std::vector<PlannedQuery> queries;  // In the order of their shapes.

  // For each declared index:
  std::vector<std::vector<size_t>> users;  // The queries that use it.
  std::vector<size_t> original;            // Its own position, or that of the index it repeats.
  std::vector<bool> kept;                  // The user or production asks for it, or the source may.
  std::vector<bool> fixed;  // It must stay: it is kept, or in doubt (see Planner::InDoubt).

  std::vector<Index> undeclared_demands;  // Sorted.
};

}  // namespace dowser::datastore

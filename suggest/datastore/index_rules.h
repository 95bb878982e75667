#pragma once

// Which indexes a query needs. Everything that refuses, suggests or explains asks these functions.

#include <cstddef>
#include <span>
#include <vector>

#include "suggest/datastore/index.h"
#include "suggest/datastore/query_shape.h"

namespace dowser::datastore {

enum class Verdict {
  kServed,
  kDisputed,  // Google's sources disagree on whether production would answer.
  kUnserved,
};

struct Plan {
  Verdict verdict = Verdict::kServed;
  // The composite indexes that serve the query, as positions in the declared list.
  std::vector<size_t> used;
  // Unless served: the perfect index of each branch that lacks an undisputed one.
  std::vector<Index> missing;
  // The order of the results: the query's sorts that matter, then its other inequality,
  // distinct-on, projected and aggregated properties, arranged as the serving index has them (or
  // else the perfect one). No property comes twice. Ties are broken by ascending key, which is not
  // listed.
  std::vector<Sort> order;
  // Whether the verdict rests on rules inferred for features that Google's SDK lacks.
  bool inferred = false;
};

// The indexes that serve `shape` best, one for each branch that built-in indexes do not serve.
std::vector<Index> PerfectIndexes(const QueryShape& shape);

Plan MakePlan(std::span<const Index> declared, const QueryShape& shape);

}  // namespace dowser::datastore

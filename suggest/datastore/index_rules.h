#pragma once

// Which indexes a query needs. Everything that refuses, suggests or explains asks these functions.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "suggest/datastore/index.h"
#include "suggest/datastore/index_need.h"
#include "suggest/datastore/query_needs.h"
#include "suggest/datastore/query_shape.h"

namespace dowser::datastore {

enum class Verdict {
  kServed,
  kDisputed,  // It is not known whether production would answer.
  kUnserved,
};

// How one need is met.
struct Match {
  Verdict verdict = Verdict::kUnserved;
  std::vector<size_t> used;  // More than one in a merge join.
  // Served in a way that Dowser would choose itself: by one index, or by a sure merge join of
  // indexes that all have the ancestor or all lack it.
  bool sure = false;

  bool tolerated() const { return verdict == Verdict::kServed && !sure; }
};

struct BranchPlan {
  IndexNeed need;  // Arranged as the indexes that serve it are, or else as the perfect one.
  Match match;
};

struct Plan {
  Verdict verdict = Verdict::kServed;
  // The composite indexes that serve the query, as positions in the declared list.
  std::vector<size_t> used;
  // Unless served: the perfect index of each need that lacks an undisputed one.
  std::vector<Index> missing;
  // The order of the results: the query's sorts that matter, then its other inequality,
  // distinct-on, projected and aggregated properties, arranged as the serving index has them (or
  // else the perfect one). No property comes twice. Ties are broken by ascending key, which is not
  // listed. Declaring `missing`, or any other index after those that serve, does not change it.
  std::vector<Sort> order;
  // Whether the verdict rests on rules inferred for features that Google's SDK lacks.
  bool inferred = false;
  // The same in detail, for each of NeedsOf(shape).
  std::vector<BranchPlan> branches;

  bool IsSure() const {
    return std::ranges::all_of(branches, [](const BranchPlan& one) { return one.match.sure; });
  }
};

// The indexes that serve `shape` best, one for each of its needs.
std::vector<Index> PerfectIndexes(const QueryShape& shape);

// Of the indexes that could take part in serving `shape`, and perhaps a few more.
std::vector<size_t> PositionsOfLikely(std::span<const Index> declared, const QueryShape& shape);

Plan MakePlan(std::span<const Index> declared, const QueryShape& shape);

// A list of indexes, arranged for planning many queries. Its answers are positions in that list.
class Planner {
 public:
  Planner() = default;
  explicit Planner(std::span<const Index> indexes);

  void Add(Index index);
  const std::vector<Index>& indexes() const { return indexes_; }

  // Both plan as if the indexes marked in `absent`, which may be empty, were not there.
  Plan MakePlan(const QueryShape& shape, const std::vector<bool>& absent = {}) const;
  Match Meet(const IndexNeed& need, const std::vector<bool>& absent = {}) const;

  // The indexes that could take part in meeting `need`, ascending.
  std::vector<size_t> Usable(const IndexNeed& need) const;

  // The indexes that have the ordering of `need`, whatever their prefixes, ascending.
  std::vector<size_t> WithOrderingOf(const IndexNeed& need) const;

  // The indexes that production might use for `shape` although `plan` does not. They are those made
  // of the query's properties, if the plan rests on a rule that is not sure, or if it merges
  // built-in indexes, which reads more than one composite index does.
  std::vector<size_t> InDoubt(const QueryShape& shape, const Plan& plan) const;

 private:
  struct Ending {
    size_t position;
    // Both are for quick rejection.
    uint64_t prefix_bits;  // One bit for each name before the ending.
    uint64_t arrangement;  // A hash of its columns in their order, with their directions.
  };

  std::span<const Ending> EndingsLike(const std::string& kind, const Postfix& postfix) const;
  BranchPlan PlanBranch(const QueryShape& shape, IndexNeed need,
                        const std::vector<bool>& absent) const;

  std::vector<Index> indexes_;
  // Each index under a hash of its kind and the names of its last n columns, for every n from 0.
  absl::flat_hash_map<uint64_t, std::vector<Ending>> endings_;
};

}  // namespace dowser::datastore

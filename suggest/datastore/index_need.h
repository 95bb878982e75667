#pragma once

// A query's normal form: what each of its branches asks of composite indexes.

#include <bitset>
#include <compare>
#include <span>
#include <string>
#include <vector>

#include "suggest/datastore/index.h"
#include "suggest/datastore/query_shape.h"

namespace dowser::datastore {

// Why a column follows the equality columns. Only a sort fixes its column's place and direction:
// neighbours with any other role in common may stand in any order and direction.
enum class Role { kSort, kLeadingRange, kDistinct, kRange, kProjected, kVector };

struct NeededColumn {
  IndexColumn column;
  Role role = Role::kSort;

  auto operator<=>(const NeededColumn&) const = default;
};

// An index takes part in meeting a need if it ends in the postfix and all its other columns, its
// prefix, are among the equalities.
struct IndexNeed {
  std::string kind;
  bool ancestor = false;
  std::vector<std::string> equalities;  // Sorted.
  std::vector<NeededColumn> postfix;    // Not empty; arranged as in the perfect index.
  bool mergeable = true;                // Whether a merge join would be beyond dispute.

  auto operator<=>(const IndexNeed&) const = default;
};

// The different needs of the branches that built-in indexes do not serve.
std::vector<IndexNeed> NeedsOf(const QueryShape& shape);

// The one index that meets `need` alone.
Index PerfectIndex(const IndexNeed& need);

// The columns of `index` that stand for the postfix of `need`, and those before them.
// REQUIRES: it has at least as many as that postfix.
std::span<const IndexColumn> PostfixOf(const Index& index, const IndexNeed& need);
std::span<const IndexColumn> PrefixOf(const Index& index, const IndexNeed& need);

// Whether `index` can take part in meeting `need`.
bool IsUsable(const Index& index, const IndexNeed& need);

// What a need asks for, or an index gives: one bit for each equality, then one for the ancestor.
using NeedParts = std::bitset<kMaxBranchFilters + 1>;

size_t PartCount(const IndexNeed& need);

// REQUIRES: `index` is usable.
NeedParts PartsGiven(const Index& index, const IndexNeed& need);

// `need`, to be met only by indexes that end exactly as `index` does. REQUIRES: it is usable.
IndexNeed ArrangedAs(const Index& index, IndexNeed need);

// Plan::order, given the columns that the serving index ends in, or none for the perfect order.
std::vector<Sort> ResultOrder(const QueryShape& shape, std::span<const IndexColumn> served_by);

// Whether `shape` has a feature for which Google publishes no executable rule.
bool RestsOnInference(const QueryShape& shape);

}  // namespace dowser::datastore

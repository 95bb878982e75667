#pragma once

// What one branch of a query asks of composite indexes, and how an index measures up to that.

#include <algorithm>
#include <bitset>
#include <compare>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/short_text.h"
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

using Postfix = std::vector<NeededColumn>;

// Whether production meets a need by a merge join of several indexes.
enum class Merging {
  kSure,       // Documented, so Dowser may choose it.
  kTolerated,  // Seen to work in live apps: it counts as served, but Dowser never chooses it.
  kUnknown,
  kRefused,
};

// An index takes part in meeting a need if it ends in the postfix and all its other columns, its
// prefix, are among the equalities.
struct IndexNeed {
  std::string kind;
  bool ancestor = false;
  std::vector<std::string> equalities;  // Sorted. A property under several INs comes once for each.
  Postfix postfix;  // Arranged as in the perfect index. Empty only if merging is refused.
  Merging merging = Merging::kSure;
  // Production probably does without it: only a less likely reading of the rules has this need.
  bool precaution = false;

  bool Equates(std::string_view property) const {
    return std::ranges::any_of(equalities,
                               [&](const auto& name) { return IsSameName(name, property); });
  }

  auto operator<=>(const IndexNeed&) const = default;
};

// The one index that meets `need` alone.
Index PerfectIndex(const IndexNeed& need);

// The columns of `index` that stand for the postfix of `need`, and those before them.
// REQUIRES: it has at least as many as that postfix.
std::span<const IndexColumn> PostfixOf(const Index& index, const IndexNeed& need);
std::span<const IndexColumn> PrefixOf(const Index& index, const IndexNeed& need);

// Whether `index` is of the need's kind and ends in its postfix, after columns that equalities
// could use.
bool HasOrderingOf(const Index& index, const IndexNeed& need);

// Whether `index` can take part in meeting `need`.
bool IsUsable(const Index& index, const IndexNeed& need);

// What a need asks for, or an index gives: one bit for each equality, then one for the ancestor.
using NeedParts = std::bitset<kMaxBranchFilters + 1>;

size_t PartCount(const IndexNeed& need);

// REQUIRES: `index` is usable.
NeedParts PartsGiven(const Index& index, const IndexNeed& need);

// `need`, to be met only by indexes that end exactly as `index` does. REQUIRES: it is usable.
IndexNeed ArrangedAs(const Index& index, IndexNeed need);

// The need that `index` meets alone, with sorts on its last `sorts` columns and equalities on the
// others. REQUIRES: it has that many, and all its columns are ordered.
IndexNeed NeedMetBy(const Index& index, size_t sorts);

}  // namespace dowser::datastore

#include "suggest/datastore/index_need.h"

#include <algorithm>

namespace dowser::datastore {
namespace {

// Whether `column` may stand at place `at` of `postfix`.
bool Fits(const IndexColumn& column, const Postfix& postfix, size_t at) {
  const Role role = postfix[at].role;
  if (role == Role::kSort || role == Role::kVector) return column == postfix[at].column;
  return column.ordered() && std::ranges::any_of(postfix, [&](const NeededColumn& needed) {
           return needed.role == role && needed.column.property == column.property;
         });
}

}  // namespace

Index PerfectIndex(const IndexNeed& need) {
  Index index{need.kind, need.ancestor};
  index.columns.reserve(need.equalities.size() + need.postfix.size());
  for (const std::string& name : need.equalities) index.columns.push_back({name});
  if (need.merging == Merging::kRefused) {
    // The only such index on record starts with the property that it repeats.
    std::stable_partition(index.columns.begin(), index.columns.end(),
                          [&](const IndexColumn& column) {
                            return std::ranges::count(need.equalities, column.property) > 1;
                          });
  }
  for (const NeededColumn& needed : need.postfix) index.columns.push_back(needed.column);
  return index;
}

std::span<const IndexColumn> PostfixOf(const Index& index, const IndexNeed& need) {
  return DeployedColumns(index).last(need.postfix.size());
}

std::span<const IndexColumn> PrefixOf(const Index& index, const IndexNeed& need) {
  const std::span<const IndexColumn> columns = DeployedColumns(index);
  return columns.first(columns.size() - need.postfix.size());
}

bool HasOrderingOf(const Index& index, const IndexNeed& need) {
  if (!IsSameName(index.kind, need.kind) || DeployedColumns(index).size() < need.postfix.size())
    return false;
  const std::span<const IndexColumn> postfix = PostfixOf(index, need);
  for (size_t at = 0; at < postfix.size(); ++at) {
    if (!Fits(postfix[at], need.postfix, at)) return false;
    if (need.postfix[at].role == Role::kSort) continue;
    const auto repeats = [&](const IndexColumn& earlier) {
      return postfix[at].ordered() && earlier.property == postfix[at].property;
    };
    if (std::ranges::any_of(postfix.first(at), repeats)) return false;
  }
  return std::ranges::all_of(PrefixOf(index, need), &IndexColumn::ordered);
}

bool IsUsable(const Index& index, const IndexNeed& need) {
  if ((index.ancestor && !need.ancestor) || !HasOrderingOf(index, need)) return false;
  return std::ranges::all_of(PrefixOf(index, need), [&](const IndexColumn& column) {
    return need.Equates(column.property);
  });
}

size_t PartCount(const IndexNeed& need) { return need.equalities.size() + (need.ancestor ? 1 : 0); }

NeedParts PartsGiven(const Index& index, const IndexNeed& need) {
  NeedParts parts;
  const size_t equalities = std::min(need.equalities.size(), kMaxBranchFilters);
  parts[equalities] = index.ancestor;
  for (const IndexColumn& column : PrefixOf(index, need)) {
    for (size_t part = 0; part < equalities; ++part) {
      if (parts[part] || !IsSameName(need.equalities[part], column.property)) continue;
      parts[part] = true;
      break;
    }
  }
  return parts;
}

IndexNeed ArrangedAs(const Index& index, IndexNeed need) {
  const std::span<const IndexColumn> columns = PostfixOf(index, need);
  for (size_t at = 0; at < columns.size(); ++at) {
    need.postfix[at] = {columns[at], columns[at].ordered() ? Role::kSort : Role::kVector};
  }
  return need;
}

IndexNeed NeedMetBy(const Index& index, size_t sorts) {
  IndexNeed need{.kind = index.kind, .ancestor = index.ancestor, .postfix = Postfix(sorts)};
  for (const IndexColumn& column : PrefixOf(index, need))
    need.equalities.push_back(column.property);
  std::ranges::sort(need.equalities);
  if (std::ranges::adjacent_find(need.equalities) != need.equalities.end()) {
    need.merging = Merging::kRefused;
  }
  return ArrangedAs(index, std::move(need));
}

}  // namespace dowser::datastore

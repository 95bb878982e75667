#include "suggest/datastore/index_need.h"

#include <algorithm>
#include <set>

namespace dowser::datastore {
namespace {

using NameSet = std::set<std::string_view>;
using Branch = std::vector<FilterShape>;
using Postfix = std::vector<NeededColumn>;

template <typename Predicate>
NameSet FilteredNames(const Branch& branch, Predicate wanted) {
  NameSet names;
  for (const FilterShape& filter : branch) {
    if (wanted(filter.op)) names.insert(filter.property);
  }
  return names;
}

// An inequality orders the results of every branch, not only of its own.
NameSet RangeNames(const QueryShape& shape) {
  NameSet names;
  for (const Branch& branch : shape.branches) names.merge(FilteredNames(branch, IsInequality));
  return names;
}

// The names that have one value throughout a branch.
NameSet PinnedNames(const Branch& branch) {
  NameSet names = FilteredNames(branch, [](FilterOp op) { return op == FilterOp::kEqual; });
  for (const std::string_view name : FilteredNames(branch, IsInequality)) names.erase(name);
  return names;
}

bool HasColumn(const Postfix& postfix, std::string_view name) {
  return std::ranges::any_of(
      postfix, [&](const NeededColumn& needed) { return needed.column.property == name; });
}

bool IsKey(const NeededColumn& needed, Direction direction) {
  return needed.column.property == kKeyProperty && needed.column.direction == direction;
}

// What orders the results where `pinned` names do not vary.
Postfix OrderingColumns(const QueryShape& shape, const NameSet& pinned) {
  Postfix postfix;
  const auto add = [&](std::string_view name, Role role, Direction direction = {}) {
    if (pinned.contains(name) || HasColumn(postfix, name)) return;
    postfix.push_back({{std::string(name), direction}, role});
  };
  if (!pinned.contains(kKeyProperty)) {
    for (const Sort& sort : shape.sorts) {
      add(sort.property, Role::kSort, sort.direction);
      if (sort.property == kKeyProperty) break;
    }
  }
  NameSet ranges = RangeNames(shape);
  if (ranges.size() == 1 &&
      (shape.distinct_on.empty() || std::ranges::count(shape.distinct_on, *ranges.begin()) > 0)) {
    add(*ranges.begin(), Role::kLeadingRange);
  }
  for (const std::string& name : shape.distinct_on) {
    if (name != kKeyProperty) add(name, Role::kDistinct);
  }
  const bool key_range = ranges.erase(kKeyProperty) > 0;
  for (const std::string_view name : ranges) add(name, Role::kRange);
  if (key_range) add(kKeyProperty, Role::kSort);
  NameSet projected(shape.projection.begin(), shape.projection.end());
  projected.insert(shape.aggregated.begin(), shape.aggregated.end());
  for (const std::string_view name : projected) add(name, Role::kProjected);
  if (!postfix.empty() && IsKey(postfix.back(), Direction::kAscending)) postfix.pop_back();
  return postfix;
}

IndexNeed BranchNeed(const QueryShape& shape, const Branch& branch) {
  IndexNeed need{.kind = shape.kind, .ancestor = shape.ancestor};
  need.postfix = OrderingColumns(shape, PinnedNames(branch));
  NameSet equalities = FilteredNames(branch, [](FilterOp op) { return !IsInequality(op); });

  // A name under IN gets one column: its sort's if it has one, or else one in the prefix.
  const NameSet own_ranges = FilteredNames(branch, IsInequality);
  std::erase_if(need.postfix, [&](const NeededColumn& needed) {
    const std::string& name = needed.column.property;
    if (!equalities.contains(name) || own_ranges.contains(name)) return false;
    if (needed.role == Role::kSort) equalities.erase(name);
    return needed.role != Role::kSort;
  });

  // Every index ends in the key, which answers key filters unless more than sorts precede it.
  const NameSet ranges = RangeNames(shape);
  const bool only_sorts = std::ranges::all_of(need.postfix, [](const NeededColumn& needed) {
    return needed.role == Role::kSort && !IsKey(needed, Direction::kDescending);
  });
  if (only_sorts && ranges.size() == ranges.count(kKeyProperty)) equalities.erase(kKeyProperty);

  need.equalities.assign(equalities.begin(), equalities.end());
  need.mergeable = ranges.empty() && shape.vector_property.empty();
  if (!shape.vector_property.empty()) {
    need.postfix.push_back(
        {{.property = shape.vector_property, .vector_dimension = shape.vector_dimension},
         Role::kVector});
  }
  return need;
}

bool BuiltInsMeet(const IndexNeed& need) {
  if (need.postfix.empty()) return true;
  return !need.ancestor && need.equalities.empty() && need.postfix.size() == 1 &&
         need.postfix[0].role != Role::kVector && !IsKey(need.postfix[0], Direction::kDescending);
}

// Whether `column` may stand at place `at` of `postfix`.
bool Fits(const IndexColumn& column, const Postfix& postfix, size_t at) {
  const Role role = postfix[at].role;
  if (role == Role::kSort || role == Role::kVector) return column == postfix[at].column;
  return column.ordered() && std::ranges::any_of(postfix, [&](const NeededColumn& needed) {
           return needed.role == role && needed.column.property == column.property;
         });
}

}  // namespace

std::vector<IndexNeed> NeedsOf(const QueryShape& shape) {
  std::vector<IndexNeed> needs;
  // Metadata and statistics kinds cannot have composite indexes.
  if (shape.kind.empty() || (shape.kind.starts_with("__") && shape.kind.ends_with("__"))) return {};
  for (const Branch& branch : shape.branches) {
    IndexNeed need = BranchNeed(shape, branch);
    if (!BuiltInsMeet(need) && std::ranges::count(needs, need) == 0) {
      needs.push_back(std::move(need));
    }
  }
  return needs;
}

Index PerfectIndex(const IndexNeed& need) {
  Index index{need.kind, need.ancestor};
  index.columns.reserve(need.equalities.size() + need.postfix.size());
  for (const std::string& name : need.equalities) index.columns.push_back({name});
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

bool IsUsable(const Index& index, const IndexNeed& need) {
  if (index.kind != need.kind || (index.ancestor && !need.ancestor) ||
      DeployedColumns(index).size() < need.postfix.size()) {
    return false;
  }
  const std::span<const IndexColumn> postfix = PostfixOf(index, need);
  for (size_t at = 0; at < postfix.size(); ++at) {
    if (!Fits(postfix[at], need.postfix, at)) return false;
    if (need.postfix[at].role == Role::kSort) continue;
    const auto repeats = [&](const IndexColumn& earlier) {
      return postfix[at].ordered() && earlier.property == postfix[at].property;
    };
    if (std::ranges::any_of(postfix.first(at), repeats)) return false;
  }
  return std::ranges::all_of(PrefixOf(index, need), [&](const IndexColumn& column) {
    return column.ordered() &&
           std::ranges::find(need.equalities, column.property) != need.equalities.end();
  });
}

size_t PartCount(const IndexNeed& need) { return need.equalities.size() + (need.ancestor ? 1 : 0); }

NeedParts PartsGiven(const Index& index, const IndexNeed& need) {
  NeedParts parts;
  const auto give = [&](size_t part) {
    if (part < parts.size()) parts[part] = true;
  };
  if (index.ancestor) give(need.equalities.size());
  for (const IndexColumn& column : PrefixOf(index, need)) {
    give(std::ranges::find(need.equalities, column.property) - need.equalities.begin());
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

std::vector<Sort> ResultOrder(const QueryShape& shape, std::span<const IndexColumn> served_by) {
  // Branches may pin a name to different values, and be served in different arrangements.
  const bool single = shape.branches.size() == 1;
  const Postfix columns =
      OrderingColumns(shape, single ? PinnedNames(shape.branches[0]) : NameSet());
  std::vector<Sort> order;
  size_t next = 0;
  for (const NeededColumn& needed : columns) {
    const bool rearranged =
        single && std::ranges::count(served_by, needed.column.property, &IndexColumn::property) > 0;
    const IndexColumn& column = rearranged ? served_by[next++] : needed.column;
    order.push_back({column.property, column.direction});
  }
  return order;
}

bool RestsOnInference(const QueryShape& shape) {
  const auto is_new = [](FilterOp op) {
    return op == FilterOp::kIn || op == FilterOp::kNotEqual || op == FilterOp::kNotIn;
  };
  return shape.branches.size() > 1 || !FilteredNames(shape.branches[0], is_new).empty() ||
         RangeNames(shape).size() > 1 || shape.counted || !shape.aggregated.empty() ||
         !shape.vector_property.empty() || (!shape.distinct_on.empty() && shape.projection.empty());
}

}  // namespace dowser::datastore

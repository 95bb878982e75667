#include "suggest/datastore/query_needs.h"

#include <algorithm>
#include <array>
#include <boost/container/flat_set.hpp>
#include <boost/container/small_vector.hpp>
#include <set>

namespace dowser::datastore {
namespace {

using NameSet = boost::container::small_flat_set<std::string_view, 16>;
using Branch = std::vector<FilterShape>;

// Where the evidence on production leaves room, each reading but the first departs from the
// likeliest rules in one respect.
enum class Reading {
  kLikeliest,
  kInSharesItsSort,  // A property that is under IN and sorted has one column, not two.
  kOrActsAsIn,       // Under OR, a sort on a property with `=` keeps its column.
  kInsNeverMerge,    // INs on two properties need one index, as two on one property do.
  kDistinctByName,   // An unsorted inequality does not go first among the distinct-on columns.
};

constexpr std::array kOtherReadings = {Reading::kInSharesItsSort, Reading::kOrActsAsIn,
                                       Reading::kInsNeverMerge, Reading::kDistinctByName};

bool IsNegation(FilterOp op) { return op == FilterOp::kNotEqual || op == FilterOp::kNotIn; }

template <typename Predicate>
NameSet FilteredNames(const Branch& branch, Predicate wanted) {
  NameSet names;
  for (const FilterShape& filter : branch) {
    if (wanted(filter.op)) names.insert(filter.property);
  }
  return names;
}

template <typename Predicate>
NameSet FilteredNames(const QueryShape& shape, Predicate wanted) {
  NameSet names;
  for (const Branch& branch : shape.branches) names.merge(FilteredNames(branch, wanted));
  return names;
}

// An inequality orders the results of every branch, not only of its own.
NameSet RangeNames(const QueryShape& shape) { return FilteredNames(shape, IsInequality); }

// The properties under IN, sorted, once for each such filter.
std::vector<std::string> InNames(const Branch& branch) {
  std::vector<std::string> names;
  for (const FilterShape& filter : branch) {
    if (filter.op == FilterOp::kIn && filter.property != kKeyProperty) {
      names.push_back(filter.property);
    }
  }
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

// Every index ends in the ascending key without saying so.
void DropImpliedKey(Postfix& postfix) {
  if (!postfix.empty() && IsKey(postfix.back(), Direction::kAscending)) postfix.pop_back();
}

// What orders the results where `pinned` names do not vary.
Postfix OrderingColumns(const QueryShape& shape, const NameSet& pinned,
                        Reading reading = Reading::kLikeliest) {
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
  if (ranges.size() == 1 && reading != Reading::kDistinctByName &&
      (shape.distinct_on.empty() || std::ranges::count(shape.distinct_on, *ranges.begin()) > 0)) {
    add(*ranges.begin(), Role::kLeadingRange);
  }
  for (const std::string& name : shape.distinct_on) {
    if (name != kKeyProperty) add(name, Role::kDistinct);
  }
  const bool key_range = ranges.erase(kKeyProperty) > 0;
  for (const std::string& name : shape.range_order) add(name, Role::kRange);
  for (const std::string_view name : ranges) add(name, Role::kRange);
  if (key_range) add(kKeyProperty, Role::kSort);
  NameSet projected(shape.projection.begin(), shape.projection.end());
  projected.insert(shape.aggregated.begin(), shape.aggregated.end());
  for (const std::string_view name : projected) add(name, Role::kProjected);
  DropImpliedKey(postfix);
  return postfix;
}

// Whether the query has inequalities, and results are ordered by some other property first.
bool OrdersBeforeItsRanges(const NameSet& ranges, const Postfix& postfix) {
  return !ranges.empty() && !postfix.empty() && !ranges.contains(postfix[0].column.property);
}

Merging MergingOf(const QueryShape& shape, const Branch& branch, const Postfix& postfix,
                  Reading reading) {
  const std::vector<std::string> ins = InNames(branch);
  if (!shape.vector_property.empty() || std::ranges::adjacent_find(ins) != ins.end() ||
      (ins.size() > 1 && reading == Reading::kInsNeverMerge)) {
    return Merging::kRefused;
  }
  const NameSet ranges = RangeNames(shape);
  if (!ins.empty() || !shape.aggregated.empty() || ranges.size() > 1 ||
      OrdersBeforeItsRanges(ranges, postfix) || !FilteredNames(shape, IsNegation).empty()) {
    return Merging::kUnknown;
  }
  return ranges.empty() && !RestsOnInference(shape) ? Merging::kSure : Merging::kTolerated;
}

IndexNeed BranchNeed(const QueryShape& shape, const Branch& branch, Reading reading) {
  NameSet pinned = PinnedNames(branch);
  if (reading == Reading::kOrActsAsIn && shape.branches.size() > 1) {
    for (const Sort& sort : shape.sorts) {
      if (sort.property != kKeyProperty) pinned.erase(sort.property);
    }
  }
  IndexNeed need{.kind = shape.kind, .ancestor = shape.ancestor};
  need.postfix = OrderingColumns(shape, pinned, reading);
  NameSet equalities = FilteredNames(branch, [](FilterOp op) { return !IsInequality(op); });

  // A name under IN has its column in the prefix, and only a sort gives it a second one.
  const NameSet own_ranges = FilteredNames(branch, IsInequality);
  std::erase_if(need.postfix, [&](const NeededColumn& needed) {
    const std::string& name = needed.column.property;
    if (!equalities.contains(name) || own_ranges.contains(name)) return false;
    if (needed.role != Role::kSort) return true;
    if (name == kKeyProperty || reading == Reading::kInSharesItsSort) equalities.erase(name);
    return false;
  });
  DropImpliedKey(need.postfix);

  // Every index ends in the key, which answers key filters unless more than sorts precede it.
  const NameSet ranges = RangeNames(shape);
  const bool only_sorts = std::ranges::all_of(need.postfix, [](const NeededColumn& needed) {
    return needed.role == Role::kSort && !IsKey(needed, Direction::kDescending);
  });
  if (only_sorts && ranges.size() == ranges.count(kKeyProperty)) equalities.erase(kKeyProperty);

  // Each further IN on a property takes a further column.
  std::vector<std::string> ins = InNames(branch);
  std::erase_if(ins, [&](const std::string& name) { return !equalities.contains(name); });
  const std::vector<std::string> once(equalities.begin(), equalities.end());
  std::ranges::set_union(once, ins, std::back_inserter(need.equalities));

  need.merging = MergingOf(shape, branch, need.postfix, reading);
  if (!shape.vector_property.empty()) {
    need.postfix.push_back(
        {{.property = shape.vector_property, .vector_dimension = shape.vector_dimension},
         Role::kVector});
  }
  return need;
}

bool BuiltInsMeet(const IndexNeed& need) {
  if (need.postfix.empty()) return need.merging != Merging::kRefused;
  return !need.ancestor && need.equalities.empty() && need.postfix.size() == 1 &&
         need.postfix[0].role != Role::kVector && !IsKey(need.postfix[0], Direction::kDescending);
}

void AddPrecautions(const QueryShape& shape, std::vector<IndexNeed>& needs) {
  std::set<Index> indexes;
  for (const IndexNeed& need : needs) indexes.insert(PerfectIndex(need));
  for (const Reading reading : kOtherReadings) {
    for (const Branch& branch : shape.branches) {
      IndexNeed need = BranchNeed(shape, branch, reading);
      const Index perfect = PerfectIndex(need);
      if (BuiltInsMeet(need) || !indexes.insert(perfect).second) continue;
      need.precaution = true;
      needs.push_back(ArrangedAs(perfect, std::move(need)));
    }
  }
}

}  // namespace

std::vector<IndexNeed> NeedsOf(const QueryShape& shape) {
  std::vector<IndexNeed> needs;
  // Metadata and statistics kinds cannot have composite indexes.
  if (shape.kind.empty() || (shape.kind.starts_with("__") && shape.kind.ends_with("__"))) return {};
  for (const Branch& branch : shape.branches) {
    IndexNeed need = BranchNeed(shape, branch, Reading::kLikeliest);
    if (!BuiltInsMeet(need) && std::ranges::count(needs, need) == 0) {
      needs.push_back(std::move(need));
    }
  }
  if (RestsOnInference(shape)) AddPrecautions(shape, needs);
  return needs;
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
  const auto is_new = [](const FilterShape& filter) {
    return filter.op == FilterOp::kIn || IsNegation(filter.op);
  };
  if (shape.branches.size() > 1 || std::ranges::any_of(shape.branches[0], is_new) ||
      !shape.aggregated.empty() || !shape.vector_property.empty() ||
      (!shape.distinct_on.empty() && shape.projection.empty())) {
    return true;
  }
  const NameSet ranges = RangeNames(shape);
  if (ranges.size() != 1) return ranges.size() > 1;
  const Postfix columns = OrderingColumns(shape, PinnedNames(shape.branches[0]));
  const bool leads_distinct =
      !shape.distinct_on.empty() &&
      std::ranges::count(columns, Role::kLeadingRange, &NeededColumn::role) > 0;
  return leads_distinct || OrdersBeforeItsRanges(ranges, columns);
}

bool HasIdleSort(const QueryShape& shape) {
  const NameSet pinned = PinnedNames(shape.branches[0]);
  return std::ranges::any_of(shape.sorts, [&](const Sort& sort) {
    return pinned.contains(sort.property) ||
           (sort.property == kKeyProperty && &sort != &shape.sorts.back());
  });
}

}  // namespace dowser::datastore

#include "suggest/datastore/removal.h"

#include <algorithm>
#include <set>

#include "base/sorted.h"

namespace dowser::datastore {
namespace {

// What `need` asks for, apart from its equalities and its ancestor.
IndexNeed OrderingOf(const IndexNeed& need) { return {.kind = need.kind, .postfix = need.postfix}; }

// The query with the need's equalities and sorts. Only IN gives a property a second column.
QueryShape PlainQueryOf(const IndexNeed& need) {
  const Index index = PerfectIndex(need);
  QueryShape query{.kind = need.kind, .ancestor = need.ancestor};
  for (const std::string& name : need.equalities) {
    const bool repeated = std::ranges::count(index.columns, name, &IndexColumn::property) > 1;
    query.branches[0].push_back({name, repeated ? FilterOp::kIn : FilterOp::kEqual});
  }
  for (const NeededColumn& needed : need.postfix) {
    query.sorts.push_back({needed.column.property, needed.column.direction});
  }
  return query;
}

QueryShape WithRangeOnFirstSort(QueryShape query) {
  query.branches[0].push_back({query.sorts[0].property, FilterOp::kGreater});
  Normalise(query.branches[0]);
  return query;
}

QueryShape WithSortsProjected(QueryShape query) {
  for (const Sort& sort : query.sorts) {
    if (sort.property != kKeyProperty) query.projection.push_back(sort.property);
  }
  SortUnique(query.projection);
  std::erase_if(query.sorts, [](const Sort& sort) { return sort.property != kKeyProperty; });
  return query;
}

// REQUIRES: it has a filter.
QueryShape WithInFirst(QueryShape query) {
  query.branches[0][0].op = FilterOp::kIn;
  return query;
}

}  // namespace

std::vector<std::vector<IndexNeed>> DutiesOf(const Review& review) {
  std::set<IndexNeed> orderings;
  for (const PlannedQuery& query : review.queries) {
    for (const IndexNeed& need : NeedsOf(*query.shape)) {
      if (need.merging != Merging::kRefused) orderings.insert(OrderingOf(need));
    }
  }
  std::vector<std::vector<IndexNeed>> duties(review.document.indexes.size());
  for (const IndexNeed& ordering : orderings) {
    for (const size_t position : review.planner.WithOrderingOf(ordering)) {
      duties[position].push_back(NeedMetBy(review.index(position), ordering.postfix.size()));
    }
  }
  for (std::vector<IndexNeed>& own : duties) SortUnique(own);
  return duties;
}

std::vector<std::string> LossLister::LostWith(const Index& removed) {
  std::vector<std::string> lost;
  const auto list_if_lost = [&](const QueryShape& query) {
    if (!IsLost(query, removed)) return false;
    if (std::string gql = ToGql(query); std::ranges::count(lost, gql) == 0) {
      lost.push_back(std::move(gql));
    }
    return true;
  };
  const std::span<const IndexColumn> columns = DeployedColumns(removed);
  if (!std::ranges::all_of(columns, &IndexColumn::ordered)) return lost;
  for (size_t sorts = columns.size(); sorts > 0; --sorts) {
    const IndexNeed need = NeedMetBy(removed, sorts);
    const QueryShape plain = PlainQueryOf(need);
    if (!list_if_lost(plain)) {
      // A merge join may have taken over, and under IN that is not sure.
      if (!need.equalities.empty()) list_if_lost(WithInFirst(plain));
    } else if (PartCount(need) > 0) {
      std::vector<std::vector<FilterShape>> optional;
      for (const Names& names : MergeableEqualities(need)) {
        std::vector<FilterShape> further;
        for (const std::string& name : names) {
          if (!need.Equates(name)) further.push_back({name});
        }
        if (!further.empty()) optional.push_back(std::move(further));
      }
      SortUnique(optional);
      if (!optional.empty()) lost.push_back(ToGql(plain, {std::move(optional)}));
    }
    list_if_lost(WithRangeOnFirstSort(plain));
    list_if_lost(WithSortsProjected(plain));
  }
  return lost;
}

bool LossLister::IsLost(const QueryShape& query, const Index& removed) const {
  return std::ranges::any_of(NeedsOf(query), [&](const IndexNeed& need) {
    return IsUsable(removed, need) && after_.Meet(need, absent_).verdict != Verdict::kServed;
  });
}

// The equalities of each index with the need's ordering, but for those that others make up.
const std::vector<LossLister::Names>& LossLister::MergeableEqualities(const IndexNeed& need) {
  IndexNeed ordering = OrderingOf(need);
  ordering.ancestor = need.ancestor;
  const auto [entry, is_new] = mergeable_.try_emplace(ordering);
  std::vector<Names>& groups = entry->second;
  if (!is_new) return groups;

  std::vector<Names> prefixes;
  for (const size_t position : before_.WithOrderingOf(ordering)) {
    IndexNeed other = NeedMetBy(before_.indexes()[position], need.postfix.size());
    if (need.ancestor || !other.ancestor) prefixes.push_back(std::move(other.equalities));
  }
  std::ranges::stable_sort(prefixes, {}, &Names::size);
  for (Names& prefix : prefixes) {
    std::set<std::string> made_up;
    for (const Names& group : groups) {
      if (std::ranges::includes(prefix, group)) made_up.insert(group.begin(), group.end());
    }
    if (made_up.size() < prefix.size()) groups.push_back(std::move(prefix));
  }
  return groups;
}

}  // namespace dowser::datastore

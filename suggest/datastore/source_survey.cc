#include "suggest/datastore/source_survey.h"

#include <algorithm>

#include "base/sorted.h"

namespace dowser::datastore {
namespace {

// The same for a shape in the source and for what a client sends for it. Clients differ by version
// in what they split, and in how they count. There is one for each branch.
std::vector<QueryShape> SignaturesOf(QueryShape shape) {
  shape.keys_only = shape.counted = false;
  shape.range_order.clear();
  const Sort by_key{std::string(kKeyProperty)};
  if (!shape.sorts.empty() && shape.sorts.back() == by_key) shape.sorts.pop_back();
  // To merge the results of a split query, a client projects what it sorts by.
  for (const Sort& sort : shape.sorts) std::erase(shape.projection, sort.property);
  std::vector<QueryShape> signatures;
  for (std::vector<FilterShape> branch : shape.branches) {
    for (FilterShape& filter : branch) {
      filter.op = IsInequality(filter.op) ? FilterOp::kLess : FilterOp::kEqual;
    }
    SortUnique(branch);
    signatures.emplace_back(shape).branches = {std::move(branch)};
  }
  return signatures;
}

bool IsWithinBounds(const QueryShape& signature, const std::pair<QueryShape, QueryShape>& bounds) {
  QueryShape least = SignaturesOf(bounds.first)[0];
  if (!std::ranges::includes(signature.branches[0], least.branches[0]) ||
      !std::ranges::includes(SignaturesOf(bounds.second)[0].branches[0], signature.branches[0])) {
    return false;
  }
  least.branches = signature.branches;
  return least == signature;
}

}  // namespace

OriginFinder::OriginFinder(const SourceSurvey& survey) : survey_(survey) {
  for (const SourceQuery& query : survey.queries) {
    if (query.bounds) sampled_.push_back(&query);
    for (const QueryShape& form : query.forms) {
      for (QueryShape& signature : SignaturesOf(form)) {
        by_signature_.emplace(std::move(signature), &query);
      }
    }
  }
}

bool OriginFinder::RulesOut(const QueryShape& logged) const {
  const auto may_be_it = [&](const UnresolvedQuery& query) {
    if (!query.kind.empty()) return query.kind == logged.kind;
    return !query.HasOnlyKnownForms() || std::ranges::any_of(query.forms, [&](QueryShape form) {
      form.kind = logged.kind;
      return SignaturesOf(form) == SignaturesOf(logged);
    });
  };
  return !survey_.queries.empty() && std::ranges::none_of(survey_.unresolved, may_be_it) &&
         Find(logged).empty();
}

std::vector<const SourceQuery*> OriginFinder::Find(const QueryShape& logged) const {
  std::vector<const SourceQuery*> origins;
  for (const QueryShape& signature : SignaturesOf(logged)) {
    const auto [begin, end] = by_signature_.equal_range(signature);
    for (auto entry = begin; entry != end; ++entry) origins.push_back(entry->second);
    for (const SourceQuery* query : sampled_) {
      if (IsWithinBounds(signature, *query->bounds)) origins.push_back(query);
    }
  }
  SortUnique(origins);
  // Another app's query is the origin only for want of one's own.
  if (!std::ranges::all_of(origins, &SourceQuery::foreign)) {
    std::erase_if(origins, [](const SourceQuery* query) { return query->foreign; });
  }
  return origins;
}

}  // namespace dowser::datastore

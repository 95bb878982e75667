#pragma once

#include <compare>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "suggest/datastore/index.h"

namespace dowser::datastore {

enum class FilterOp {
  kEqual,
  kIn,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kNotEqual,
  kNotIn,
};

inline bool IsInequality(FilterOp op) { return op != FilterOp::kEqual && op != FilterOp::kIn; }

// As GQL writes it.
std::string_view Symbol(FilterOp op);

struct FilterShape {
  std::string property;
  FilterOp op = FilterOp::kEqual;

  auto operator<=>(const FilterShape&) const = default;

  template <typename H>
  friend H AbslHashValue(H hash, const FilterShape& filter) {
    return H::combine(std::move(hash), filter.property, filter.op);
  }
};

// No branch of a valid query has more filters than this.
inline constexpr size_t kMaxBranchFilters = 100;

// A valid query without its values, namespace, cursors, offset and limit.
struct QueryShape {
  std::string kind;  // Empty in a kindless query.
  bool ancestor = false;
  // The filter as an OR of ANDs. Both levels are sorted. A branch repeats no filter but IN, and two
  // branches are alike if only their values differ. There is at least one, which may be empty.
  std::vector<std::vector<FilterShape>> branches{1};
  std::vector<Sort> sorts;               // As the query gave them.
  std::vector<std::string> projection;   // Sorted, without __key__.
  std::vector<std::string> distinct_on;  // Sorted.
  std::vector<std::string> aggregated;   // The properties summed or averaged, sorted.
  bool keys_only = false;
  bool counted = false;
  std::string vector_property;  // Set in a nearest-neighbour search.
  int vector_dimension = 0;
  std::vector<std::string> range_order;  // See NoteRangeOrder().

  bool aggregates() const { return counted || !aggregated.empty(); }

  auto operator<=>(const QueryShape&) const = default;

  template <typename H>
  friend H AbslHashValue(H hash, const QueryShape& shape) {
    return H::combine(std::move(hash), shape.kind, shape.ancestor, shape.branches, shape.sorts,
                      shape.projection, shape.distinct_on, shape.aggregated, shape.keys_only,
                      shape.counted, shape.vector_property, shape.vector_dimension,
                      shape.range_order);
  }
};

// Puts the filters of a branch in the form that QueryShape::branches has.
void Normalise(std::vector<FilterShape>& branch);

// `names` are the properties with an inequality, in the query's order. Production recommends that
// order for those that follow a sort, so the shape keeps it if it is not the order of their names.
void NoteRangeOrder(std::span<const std::string> names, QueryShape& shape);

// Whether GQL wants backquotes around a name spelled so. REQUIRES: it is one word.
bool IsGqlKeyword(std::string_view upper_case_word);

// The shape as GQL, with placeholders for its values.
std::string ToGql(const QueryShape& shape);

// What a query may have besides the parts of its shape, in any combination.
struct OptionalParts {
  std::vector<std::vector<FilterShape>> filters;  // Those of one group come together.
  bool ancestor = false;
  std::vector<Sort> sorts;  // Only for a shape that has none.
};

// The same, with each optional part in square brackets.
std::string ToGql(const QueryShape& shape, const OptionalParts& optional);

// The properties whose indexed values the query reads, sorted, without __key__.
std::vector<std::string> QueriedProperties(const QueryShape& shape);

}  // namespace dowser::datastore

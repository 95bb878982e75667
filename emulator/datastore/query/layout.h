#pragma once

// A query's results are rows. A row is an entity with one of its values for each column; those
// values, joined, are the row's *position*. Results come in the bytewise order of their positions,
// which is the order of an index on the same columns.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "emulator/datastore/query/query.h"
#include "emulator/datastore/query/value_set.h"
#include "emulator/store/record.h"

namespace dowser::datastore {

// Stands in an equality for "is this entity or one of its ancestors". No property can have it.
inline constexpr std::string_view kAncestorProperty = "";

struct Column {
  Sort sort;
  // An entity is returned once for each combination of its projected values, in its first row.
  bool projected = false;
};

struct Equality {
  std::string property;
  std::string value;  // In ascending form.
};

struct BranchLayout {
  std::vector<Equality> equalities;  // Each met by any one value of an entity.
  std::vector<ValueSet> allowed;     // For each column.
  std::string only_key;              // The row key, if the branch can match just that entity.
};

struct Layout {
  std::vector<Column> columns;  // __key__ is one of them.
  size_t distinct_columns = 0;  // How many lead the order because of distinct-on.
  bool distinct = false;
  std::vector<BranchLayout> branches;

  // REQUIRES: there is such a column.
  size_t ColumnOf(std::string_view property) const;
};

// `order` is that of the query's plan.
Layout LayOut(const Query& query, std::span<const Sort> order);

using ColumnValues = absl::InlinedVector<std::string_view, 6>;
ColumnValues SplitPosition(std::string_view position);

// The distinct values that a stored entity has for a column, in the column's form and order.
std::vector<std::string> ValuesFor(const store::Record& entity, std::string_view property,
                                   Direction direction);

}  // namespace dowser::datastore

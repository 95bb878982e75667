#include "emulator/datastore/query/layout.h"

#include <algorithm>

#include "emulator/datastore/entities/index_value.h"
#include "emulator/datastore/entities/rows.h"
#include "emulator/store/ordered_bytes.h"

namespace dowser::datastore {
namespace {

void LayOutColumns(const QueryShape& shape, std::span<const Sort> order, Layout& layout) {
  std::vector<Column>& columns = layout.columns;
  columns.reserve(order.size() + 1);
  for (const Sort& sort : order) columns.push_back({sort});
  const auto column_for = [&](std::string_view property) -> Column& {
    const size_t at = layout.ColumnOf(property);
    return at < columns.size() ? columns[at]
                               : columns.emplace_back(Column{{std::string(property)}});
  };
  column_for(kKeyProperty);
  // A plan leaves out a summed property that an equality pins, but its value is still needed.
  for (const std::string& name : shape.projection) column_for(name).projected = true;
  for (const std::string& name : shape.aggregated) column_for(name);
  // An aggregation takes in index entries, so each matching value of an array counts.
  if (shape.aggregates()) {
    for (Column& column : columns) column.projected = true;
  }

  layout.distinct = !shape.distinct_on.empty();
  if (!layout.distinct) return;
  const auto is_distinct = [&shape](const Column& column) {
    return std::binary_search(shape.distinct_on.begin(), shape.distinct_on.end(),
                              column.sort.property);
  };
  // A projection has a row for each group, also where one entity's array makes several.
  for (Column& column : columns)
    column.projected |= !shape.projection.empty() && is_distinct(column);
  layout.distinct_columns =
      std::stable_partition(columns.begin(), columns.end(), is_distinct) - columns.begin();
}

// One value of the column must meet all its inequalities. Equalities on it are met separately, and
// only say which values may stand in the column when there is no inequality.
ValueSet AllowedValues(const Sort& column, std::span<const Condition> conditions) {
  ValueSet allowed(column.direction);
  std::vector<std::string> equal_to;
  for (const Condition& condition : conditions) {
    if (condition.property != column.property) continue;
    if (condition.op == FilterOp::kEqual && column.property != kKeyProperty) {
      equal_to.push_back(condition.value);
    } else {
      allowed.Keep(condition.op, condition.value);
    }
  }
  if (allowed.unrestricted() && !equal_to.empty()) allowed.KeepAnyOf(std::move(equal_to));
  return allowed;
}

BranchLayout LayOutBranch(const Layout& layout, std::span<const Condition> conditions,
                          const std::string& ancestor) {
  BranchLayout branch;
  branch.allowed.reserve(layout.columns.size());
  for (const Column& column : layout.columns) {
    branch.allowed.push_back(AllowedValues(column.sort, conditions));
  }

  // A lone condition on the first column is a range of that column's index.
  const std::string& first = layout.columns[0].sort.property;
  const bool lone = std::count_if(conditions.begin(), conditions.end(),
                                  [&](const Condition& c) { return c.property == first; }) == 1;
  for (const Condition& condition : conditions) {
    if (condition.op != FilterOp::kEqual) continue;
    if (condition.property == kKeyProperty) {
      branch.only_key = condition.value;
    } else if (!lone || condition.property != first) {
      branch.equalities.push_back({condition.property, condition.value});
    }
  }

  if (ancestor.empty()) return branch;
  if (first == kKeyProperty) {
    branch.allowed[0].Keep(FilterOp::kEqual, DescendantPrefix(ancestor));
  } else {
    branch.equalities.push_back({std::string(kAncestorProperty), ancestor});
  }
  return branch;
}

}  // namespace

size_t Layout::ColumnOf(std::string_view property) const {
  const auto named = [property](const Column& column) { return column.sort.property == property; };
  return std::find_if(columns.begin(), columns.end(), named) - columns.begin();
}

Layout LayOut(const Query& query, std::span<const Sort> order) {
  Layout layout;
  LayOutColumns(query.shape, order, layout);
  layout.branches.reserve(query.branches.size());
  for (const std::vector<Condition>& conditions : query.branches) {
    layout.branches.push_back(LayOutBranch(layout, conditions, query.ancestor));
  }
  return layout;
}

ColumnValues SplitPosition(std::string_view position) {
  ColumnValues values;
  while (!position.empty()) {
    values.push_back(position.substr(0, IndexValueSize(position)));
    position.remove_prefix(values.back().size());
  }
  return values;
}

std::vector<std::string> ValuesFor(const store::Record& entity, std::string_view property,
                                   Direction direction) {
  constexpr size_t kUsualValues = 4;
  std::vector<std::string> values;
  values.reserve(kUsualValues);
  if (property == kKeyProperty) {
    values.emplace_back(entity.key());
  } else if (property == kAncestorProperty) {
    AppendLineage(entity.key(), values);
  } else {
    ForEachValueNamed(EntityOf(entity), property, [&values](const ValueView& value) {
      if (IsIndexed(value)) AppendIndexValue(value, values.emplace_back());
    });
  }
  if (direction == Direction::kDescending) {
    for (std::string& value : values) store::InvertBytes(value);
  }
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

}  // namespace dowser::datastore

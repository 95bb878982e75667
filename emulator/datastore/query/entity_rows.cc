#include "emulator/datastore/query/entity_rows.h"

#include <algorithm>
#include <utility>

namespace dowser::datastore {

EntityRows::EntityRows(const store::Record& entity, const Layout& layout,
                       const BranchLayout& branch) {
  for (const Equality& equality : branch.equalities) {
    const auto values = ValuesFor(entity, equality.property, Direction::kAscending);
    values_read_ += values.size();
    if (!std::binary_search(values.begin(), values.end(), equality.value)) return;
  }
  std::vector<std::vector<std::string>> choices;
  choices.reserve(layout.columns.size());
  for (size_t i = 0; i < layout.columns.size(); ++i) {
    const Column& column = layout.columns[i];
    std::vector<std::string> values =
        ValuesFor(entity, column.sort.property, column.sort.direction);
    values_read_ += values.size();
    std::erase_if(values, [&](const std::string& v) { return !branch.allowed[i].Contains(v); });
    if (values.empty()) return;
    if (!column.projected) values.resize(1);
    choices.push_back(std::move(values));
  }
  choices_ = std::move(choices);
}

std::optional<std::string> EntityRows::FirstFrom(std::string_view from) const {
  std::string position;
  if (choices_.empty() || !Extend(0, from, position)) return std::nullopt;
  return position;
}

// Appends the least values for the columns from `column` on that together are at least `from`.
bool EntityRows::Extend(size_t column, std::string_view from, std::string& position) const {
  if (column == choices_.size()) return from.empty();
  const std::vector<std::string>& values = choices_[column];
  auto next = std::partition_point(values.begin(), values.end(), [from](const std::string& value) {
    return value < from.substr(0, value.size());
  });
  const size_t size = position.size();
  if (next != values.end() && from.starts_with(*next)) {
    if (Extend(column + 1, from.substr(next->size()), position.append(*next))) return true;
    position.resize(size);
    ++next;
  }
  return next != values.end() && Extend(column + 1, {}, position.append(*next));
}

bool EntityRows::Precedes(const ColumnValues& row, const Layout& layout) const {
  int order = 0;
  for (size_t i = 0; i < choices_.size(); ++i) {
    if (layout.columns[i].projected) {
      if (!std::binary_search(choices_[i].begin(), choices_[i].end(), row[i])) return false;
    } else if (order == 0) {
      order = choices_[i][0].compare(row[i]);
    }
  }
  return order < 0;
}

}  // namespace dowser::datastore

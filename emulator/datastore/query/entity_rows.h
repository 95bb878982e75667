#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/datastore/query/layout.h"

namespace dowser::datastore {

// The rows that one branch of a query gives one entity, worked out without an index: one for each
// combination of projected values, with the first allowed value in every other column.
class EntityRows {
 public:
  EntityRows(const store::Record& entity, const Layout& layout, const BranchLayout& branch);

  // How many values went into it, as a measure of what making it again would cost.
  size_t values_read() const { return values_read_; }

  // The least position that is at least `from`.
  std::optional<std::string> FirstFrom(std::string_view from) const;

  // Whether one of these rows has the projected values of `row` and comes before it.
  bool Precedes(const ColumnValues& row, const Layout& layout) const;

 private:
  bool Extend(size_t column, std::string_view from, std::string& position) const;

  std::vector<std::vector<std::string>> choices_;  // For each column; none if it does not match.
  size_t values_read_ = 0;
};

}  // namespace dowser::datastore

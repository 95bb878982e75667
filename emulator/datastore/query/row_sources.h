#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "emulator/datastore/query/layout.h"
#include "emulator/datastore/query/shape_index.h"

namespace dowser::datastore {

struct Row {
  std::string_view position;
  const store::Record* entity = nullptr;
};

// Rows in the order of their positions. The table must not change meanwhile.
class RowSource {
 public:
  virtual ~RowSource() = default;

  // Both move forwards and return false at the end, after which neither may be called.
  // Seek goes to the first row at or after `position`, and must be called first.
  virtual bool Seek(std::string_view position) = 0;
  virtual bool Next() = 0;

  // How many rows lie in [begin, end), if that can be told without reading them.
  virtual std::optional<int64_t> Count(std::string_view begin, std::string_view end) const = 0;

  // Valid until the next move.
  const Row& row() const { return row_; }

  // How many index entries were read and found to lie outside a range.
  int64_t entries_passed() const { return entries_passed_; }
  // How many were read and found to lack a partner in another scan of a merge join.
  int64_t entries_unjoined() const { return entries_unjoined_; }

 protected:
  Row row_;
  int64_t entries_passed_ = 0;
  int64_t entries_unjoined_ = 0;
};

struct RowSources {
  std::vector<std::unique_ptr<RowSource>> all;
  bool repeats = false;       // Whether an entity can have rows at several positions.
  bool awaits_index = false;  // If so, `all` must not be read.
};

// Adds sources that together have every row of `branch` in `kind`. They keep references to its
// table, and to the next two arguments.
void AddRowSources(const KindSource& kind, const Layout& layout, const BranchLayout& branch,
                   RowSources& sources);

}  // namespace dowser::datastore

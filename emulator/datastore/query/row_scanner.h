#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "emulator/datastore/query/entity_rows.h"
#include "emulator/datastore/query/layout.h"
#include "emulator/datastore/query/row_sources.h"

namespace dowser::datastore {

// A query's rows in order, each once, before offset and limit. Whether a row counts depends on its
// entity alone, so no entity comes again after a cursor. The tables must not change meanwhile.
class RowScanner {
 public:
  // Scans the positions in [begin, end). `layout` must outlive it.
  RowScanner(std::span<const KindSource> kinds, const Layout& layout, std::string begin,
             std::string end);

  // If so, nothing else may be called.
  bool awaits_index() const { return sources_.awaits_index; }

  // Null at the end. Valid until the next call.
  const Row* Next();

  // The start of a row's position that all rows dropped in its favour share: all of it, unless the
  // query is distinct.
  std::string_view GroupOf(const Row& row) const;

  // The number of all rows, if that can be told without reading them.
  std::optional<int64_t> Count() const;

  // After the end: whether rows beyond `end` were left.
  bool stopped_early() const { return !heap_.empty(); }

  // Without `joins`, as if one index had all the equalities of a branch.
  int64_t entries_read(bool joins) const;

 private:
  void Start();
  void MovePast(std::string_view group);
  bool IsFirstOfEntity(const Row& row);

  const Layout& layout_;
  std::string begin_;
  std::string end_;
  RowSources sources_;
  std::vector<RowSource*> heap_;  // Those not yet at their end; the least position is in front.
  bool started_ = false;
  int64_t rows_read_ = 0;
  std::string passed_;
  // Entities with long arrays have many rows, and are taken apart only once.
  absl::flat_hash_map<const store::Record*, std::vector<EntityRows>> long_entities_;
};

}  // namespace dowser::datastore

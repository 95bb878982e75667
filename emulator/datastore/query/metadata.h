#pragma once

// The kinds that describe the data: __namespace__, __kind__, __property__ and the statistics.
// Their entities are made for each query from the data as it is.

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "emulator/datastore/entities/keys.h"
#include "emulator/datastore/query/query.h"
#include "emulator/datastore/query/shape_index.h"
#include "emulator/store/database.h"

namespace dowser::datastore {

// The three kinds that can be filtered and sorted by key alone.
bool IsMetadataKind(std::string_view kind);

// When each composite index was last used, as this process has seen. In microseconds.
struct IndexUses {
  int64_t tracked_since = 0;
  std::map<Index, int64_t> last;
};

// The entities of a reserved kind, being made.
class DescriptionTable {
 public:
  DescriptionTable(const Scope& scope, std::string_view space, int64_t now,
                   std::span<const Index> indexes, const IndexUses& uses)
      : scope_(scope), space_(space), now_(now), indexes_(indexes), uses_(uses) {}

  const Scope& scope() const { return scope_; }
  std::string_view space() const { return space_; }
  int64_t now() const { return now_; }
  std::span<const Index> indexes() const { return indexes_; }
  const IndexUses& uses() const { return uses_; }

  // Sets the partition of `entity`, which needs only a path.
  void Add(api::Entity& entity);

  const store::Database& database() const { return database_; }

 private:
  Scope scope_;
  std::string_view space_;
  int64_t now_;
  std::span<const Index> indexes_;
  const IndexUses& uses_;
  store::Database database_;
  std::string encoded_;
};

// Adds a path element with this name or, for the empty name, with id 1.
void AddPathElement(std::string_view kind, std::string_view name, api::Entity& entity);

// Adds the entities of the reserved `kind` that describe `data`: none if it is no such kind. Those
// outside `ancestor`, a row key that may be empty, can be left out. False while a kind's summary
// is being made in the background.
bool DescribeData(std::string_view kind, std::string_view ancestor, const DataSource& data,
                  DescriptionTable& out);

}  // namespace dowser::datastore

#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/container/node_hash_map.h"
#include "emulator/dynamodb/observer.h"
#include "observe/dynamodb/item_watch.h"
#include "observe/dynamodb/move_watch.h"
#include "observe/dynamodb/pattern_watch.h"
#include "observe/dynamodb/sequence_watch.h"
#include "observe/dynamodb/type_finder.h"
#include "observe/dynamodb/type_watch.h"
#include "observe/tallies.h"

namespace dowser::observe {

// Passes the accesses to one definition of a table on to its watchers.
class TableWatch {
 public:
  // `table` bears the name that the log has for it. All the references must outlive this.
  TableWatch(Tallies& tallies, const dynamodb::TableDefinition& table, StatedTypes stated,
             ItemWatch& items, SequenceWatch& sequences);

  void Defined(const dynamodb::Table& defined);
  void Accessed(const dynamodb::Access& access, const Origin& origin);

  // So many patterns mean that attribute names are data, so further ones are counted without them.
  static constexpr size_t kMaxPatterns = 500;
  // Of one read's results, so many are looked at for their types.
  static constexpr size_t kTypedResults = 8;

 private:
  using EntityNames = absl::InlinedVector<EntityName, 4>;

  EntityNames TypesIn(const dynamodb::Access& access);
  PatternWatch& CountPattern(const dynamodb::Access& access, const Origin& origin,
                             const EntityNames& types);
  void Written(const dynamodb::Access& access, const Origin& origin, EntityName type, bool by_app);

  Tallies& tallies_;
  const dynamodb::TableDefinition& table_;
  Tally<TableRecord>& tally_;
  ItemWatch& items_;
  SequenceWatch& sequences_;
  TypeFinder types_;
  MoveWatch moves_;
  int64_t accesses_ = 0;
  absl::node_hash_map<EntityName, TypeWatch> by_type_;
  TypeWatch* last_written_ = nullptr;
  std::map<dynamodb::AccessPattern, PatternWatch> patterns_;
  absl::flat_hash_map<uint64_t, PatternWatch*> by_fingerprint_;
};

}  // namespace dowser::observe

#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "emulator/datastore/entities/profile.h"
#include "emulator/datastore/index_gate.h"
#include "emulator/store/store.h"

namespace dowser::datastore {

// Holds entities to production's limits on index entries. A write past them fails; an index that is
// declared while stored entities would be past them goes to state ERROR, in that project.
class IndexHealth {
 public:
  explicit IndexHealth(const store::Store& store) : store_(store) {}

  // Takes `declared` as the indexes in force, and tries the new ones on the stored entities: those
  // of a large kind in the background.
  void Follow(const DeclaredIndexes& declared);

  // Whether it is not yet known if any index, or this one, is in state ERROR.
  bool IsTrying() const { return !trials_.empty(); }
  bool IsTrying(std::string_view store_name, const Index& index) const {
    return IsTrying() && trials_.contains({std::string(store_name), index});
  }

  // After data was replaced: gives the indexes in state ERROR, if any, another try.
  void Recheck();

  bool HasIndexes(const std::string& kind) const { return by_kind_.contains(kind); }

  // The entity's entries in composite indexes, or the error that refuses to write it.
  absl::StatusOr<uint64_t> CountEntries(std::string_view store_name, const store::Record& row,
                                        const EntityProfile& entity) const;

  // Why the index is in state ERROR; null if it is not.
  const std::string* ErrorOf(std::string_view store_name, const Index& index) const;

 private:
  std::vector<Index> Register(size_t first);
  std::vector<const Index*> IndexesOf(const std::string& kind) const;
  void Try(const std::string& store_name, const store::Table& table,
           const std::vector<Index>& added);
  void Judge(const std::string& store_name, const std::string& kind, const store::Record& row);

  const store::Store& store_;
  DeclaredIndexes declared_;
  absl::flat_hash_map<std::string, std::vector<size_t>> by_kind_;  // Positions, without duplicates.
  std::multiset<std::pair<std::string, Index>> trials_;
  std::map<std::pair<std::string, Index>, std::string> errors_;
};

}  // namespace dowser::datastore

#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "emulator/datastore/entities/given.h"
#include "emulator/datastore/entities/keys.h"
#include "emulator/datastore/entities/profile.h"
#include "emulator/datastore/index_health.h"
#include "emulator/store/store.h"

namespace dowser::datastore {

// Upserts entities in bulk, with a commit's checks but none of its locks, history or answers.
class Loader {
 public:
  // `store` must outlive it. `time` becomes the entities' version.
  Loader(store::Store& store, DeclaredIndexes indexes, int64_t time);

  // Reusing one for many entities saves allocations.
  struct Scratch {
    std::string encoded;
    EntityProfile profile;
  };

  // Most of the work, for an entity that has a complete key. Any thread may call it, since it reads
  // nothing of the store.
  absl::StatusOr<store::Change> Prepare(const GivenValue& entity, std::string_view project,
                                        Scratch& scratch) const;

  // Whether that project can take what Prepare() gives.
  bool TakesPrepared(const std::string& store_name) const;
  absl::Status PutPrepared(const std::string& store_name, store::Change change);

  // Both steps in one, for any entity. Only its errors are final.
  absl::Status Put(DecodedEntity& entity, std::string_view project);

 private:
  absl::StatusOr<store::Change> MakeChange(const GivenValue& entity, const Scope& scope,
                                           std::string& encoded) const;

  store::Store& store_;
  const DeclaredIndexes indexes_;
  const int64_t time_;
  const store::Store no_data_;
  IndexHealth all_ready_{no_data_};  // Knows of no index in state ERROR.
  std::optional<IndexHealth> as_stored_;
};

}  // namespace dowser::datastore

#include "emulator/datastore/loader.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "emulator/datastore/entities/encoding.h"
#include "emulator/datastore/entities/id_allocator.h"
#include "emulator/datastore/entities/index_value.h"
#include "emulator/datastore/entities/rows.h"
#include "emulator/datastore/errors.h"
#include "emulator/datastore/options.h"
#include "emulator/datastore/projects.h"

namespace dowser::datastore {
namespace {

absl::StatusOr<Scope> CheckedScope(const api::Key* key, std::string_view project,
                                   LastElement last) {
  if (key == nullptr) return errors::kNoKey();
  const Scope scope{project, key->partition_id().database_id()};
  RETURN_IF_ERROR(CheckScope(scope));
  RETURN_IF_ERROR(CheckWritableKey(*key, scope, last));
  return scope;
}

}  // namespace

Loader::Loader(store::Store& store, DeclaredIndexes indexes, int64_t time)
    : store_(store), indexes_(std::move(indexes)), time_(time) {
  all_ready_.Follow(indexes_);
}

absl::StatusOr<store::Change> Loader::Prepare(const GivenValue& entity, std::string_view project,
                                              Scratch& scratch) const {
  ASSIGN_OR_RETURN(const Scope scope, CheckedScope(entity.key, project, LastElement::kComplete));
  ASSIGN_OR_RETURN(store::Change change, MakeChange(entity, scope, scratch.encoded));
  if (IsFarBelowLimits(scratch.encoded) &&
      !all_ready_.HasIndexes(entity.key->path().rbegin()->kind())) {
    return change;
  }
  scratch.profile.Read(*change.after);
  RETURN_IF_ERROR(scratch.profile.CheckSize());
  RETURN_IF_ERROR(all_ready_.CountEntries("", *change.after, scratch.profile).status());
  return change;
}

bool Loader::TakesPrepared(const std::string& store_name) const {
  return !StoredProject(ProjectOf(store_name), store_.Read(store_name)).renames();
}

absl::Status Loader::PutPrepared(const std::string& store_name, store::Change change) {
  const store::Table* table = store_.Read(store_name).FindTable(change.table);
  if (table != nullptr && !table->rows().EndsBefore(change.after->key()))
    change.before = table->rows().Find(change.after->key());
  if (change.before) {
    const std::string_view entity = EntityOf(*change.after);
    if (entity == EntityOf(*change.before)) return absl::OkStatus();
    const EntityTimes old = TimesOf(*change.before);
    change.after =
        MakeRow(change.before->key(), entity, {old.created, std::max(time_, old.version + 1)});
  }
  return store_.Commit(store_name, {&change, 1});
}

absl::Status Loader::Put(DecodedEntity& entity, std::string_view project) {
  ASSIGN_OR_RETURN(Scope scope, CheckedScope(entity.value.key, project, LastElement::kEither));
  const std::string store_name = StoreNameOf(project);
  if (!IsComplete(entity.key())) {
    IdAllocator ids(store_.Read(store_name), Options().id_policy);
    ids.Complete(entity.key(), scope);
    std::vector<store::Change> counter;
    ids.AppendChanges(counter);
    RETURN_IF_ERROR(store_.Commit(store_name, counter));
  }
  scope.stored = StoredProject(project, store_.Read(store_name));
  auto [encoded, profile] = Scratch();
  ASSIGN_OR_RETURN(store::Change change, MakeChange(entity.value, scope, encoded));
  profile.Read(*change.after);
  RETURN_IF_ERROR(profile.CheckSize());
  if (!all_ready_.CountEntries(store_name, *change.after, profile).ok()) {
    // An index that stored entities have put in state ERROR refuses nothing. Telling takes long.
    if (!as_stored_ || !as_stored_->CountEntries(store_name, *change.after, profile).ok())
      as_stored_.emplace(store_).Follow(indexes_);
    RETURN_IF_ERROR(as_stored_->CountEntries(store_name, *change.after, profile).status());
  }
  return PutPrepared(store_name, std::move(change));
}

absl::StatusOr<store::Change> Loader::MakeChange(const GivenValue& entity, const Scope& scope,
                                                 std::string& encoded) const {
  RETURN_IF_ERROR(EncodeEntity(entity, scope, encoded));
  const api::Key& key = *entity.key;
  return store::Change{
      TableName(scope.database, key.partition_id().namespace_id(), key.path().rbegin()->kind()),
      nullptr, MakeRow(RowKey(KeyOf(encoded)), encoded, {time_, time_})};
}

}  // namespace dowser::datastore

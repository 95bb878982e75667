#include "emulator/datastore/methods/mutations.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "emulator/datastore/entities/encoding.h"
#include "emulator/datastore/entities/property_paths.h"
#include "emulator/datastore/entities/rows.h"
#include "emulator/datastore/entities/transforms.h"
#include "emulator/datastore/errors.h"
#include "emulator/datastore/messages.h"
#include "emulator/datastore/timestamps.h"

namespace dowser::datastore {
namespace {

using Mutation = api::Mutation;

// Null in a delete.
api::Entity* WrittenEntity(Mutation& mutation) {
  if (mutation.has_insert()) return mutation.mutable_insert();
  if (mutation.has_update()) return mutation.mutable_update();
  return mutation.has_upsert() ? mutation.mutable_upsert() : nullptr;
}

api::Key& MutatedKey(Mutation& mutation) {
  api::Entity* entity = WrittenEntity(mutation);
  return entity == nullptr ? *mutation.mutable_delete_() : *entity->mutable_key();
}

std::string_view OperationName(Mutation::OperationCase operation) {
  if (operation == Mutation::kInsert) return "insert";
  if (operation == Mutation::kUpdate) return "update";
  return operation == Mutation::kUpsert ? "upsert" : "delete";
}

absl::Status CheckMutation(Mutation& mutation, const Scope& scope) {
  if (mutation.operation_case() == Mutation::OPERATION_NOT_SET) return errors::kNoOperation();
  if (!mutation.has_delete_() && !WrittenEntity(mutation)->has_key()) return errors::kNoKey();
  const bool may_allocate = mutation.has_insert() || mutation.has_upsert();
  RETURN_IF_ERROR(CheckWritableKey(MutatedKey(mutation), scope,
                                   may_allocate ? LastElement::kEither : LastElement::kComplete));
  if (mutation.conflict_resolution_strategy() != Mutation::STRATEGY_UNSPECIFIED &&
      !mutation.has_base_version() && !mutation.has_update_time()) {
    return errors::kStrategyWithoutVersion();
  }
  if (!IsValidTime(ToMicros(mutation.update_time()))) return errors::kBadTimestamp();
  if (mutation.property_transforms_size() > limits::kTransforms) {
    return errors::kTooManyTransforms(limits::kTransforms);
  }
  if (mutation.has_delete_() && !mutation.property_transforms().empty()) {
    return errors::kTransformOnDelete();
  }
  return absl::OkStatus();
}

// Production quotes the key as an App Engine Reference in protobuf's text format.
std::string AsReference(const api::Key& key, const Scope& scope) {
  std::string text = absl::StrFormat("app: \"%s\"\n", scope.project);
  if (const std::string& space = key.partition_id().namespace_id(); !space.empty()) {
    absl::StrAppendFormat(&text, "name_space: \"%s\"\n", space);
  }
  text += "path <\n";
  for (const api::Key::PathElement& element : key.path()) {
    absl::StrAppendFormat(&text, "  Element {\n    type: \"%s\"\n    %s\n  }\n", element.kind(),
                          element.has_id() ? absl::StrFormat("id: %d", element.id())
                                           : absl::StrFormat("name: \"%s\"", element.name()));
  }
  return text + ">\n";
}

// Whether the mutation was made for another version than that of `current`, which may be null.
absl::StatusOr<bool> Conflicts(const Mutation& mutation, const store::Record* current) {
  if (!mutation.has_base_version() && !mutation.has_update_time()) return false;
  const int64_t wanted =
      mutation.has_base_version() ? mutation.base_version() : ToMicros(mutation.update_time());
  const int64_t stored = current == nullptr ? 0 : TimesOf(*current).version;
  if (wanted == stored) return false;
  if (mutation.conflict_resolution_strategy() != Mutation::FAIL) return true;
  return errors::kWrongVersion(stored, wanted);
}

}  // namespace

MutationBatch::MutationBatch(const Call& call, bool transactional, int64_t time)
    : call_(call),
      data_(call.current()),
      transactional_(transactional),
      time_(time),
      ids_(data_, call.id_policy()) {}

absl::Status MutationBatch::Apply(google::protobuf::RepeatedPtrField<Mutation>& mutations,
                                  std::string& response) {
  // Given keys come first, so that no id is allocated that a later mutation names.
  std::vector<std::optional<size_t>> places(mutations.size());
  for (int i = 0; i < mutations.size(); ++i) {
    RETURN_IF_ERROR(CheckMutation(mutations[i], call_.scope));
    const api::Key& key = MutatedKey(mutations[i]);
    if (IsComplete(key)) places[i] = TargetAt(Locate(key, call_.scope));
  }
  api::MutationResult result;
  for (int i = 0; i < mutations.size(); ++i) {
    Mutation& mutation = mutations[i];
    Target& target = targets_[places[i] ? *places[i] : Allocate(MutatedKey(mutation))];
    if (const std::vector<bool>& allocated = call_.extras().allocated; i < std::ssize(allocated))
      target.id_allocated |= allocated[i];
    result.Clear();
    RETURN_IF_ERROR(ApplyOne(mutation, target, result));

    const wire::Submessage message(response, api::CommitResponse::kMutationResultsFieldNumber);
    if (target.id_allocated) {
      const wire::Submessage key(response, api::MutationResult::kKeyFieldNumber);
      AppendKey(MutatedKey(mutation), call_.scope, response);
    }
    const EntityTimes times =
        target.change.after ? TimesOf(*target.change.after) : EntityTimes{0, time_};
    wire::AddInteger(response, api::MutationResult::kVersionFieldNumber, times.version);
    if (target.change.after && !mutation.has_delete_()) {
      AddTimestamp(response, api::MutationResult::kUpdateTimeFieldNumber, times.version);
      AddTimestamp(response, api::MutationResult::kCreateTimeFieldNumber, times.created);
    }
    AppendMessage(result, response);
  }
  return absl::OkStatus();
}

std::vector<store::Change> MutationBatch::Changes() const {
  std::vector<store::Change> changes;
  changes.reserve(targets_.size());
  for (const Target& target : targets_) {
    if (target.change.before != target.change.after) changes.push_back(target.change);
  }
  ids_.AppendChanges(changes);
  return changes;
}

size_t MutationBatch::TargetAt(Location location) {
  const auto [place, is_new] = places_.try_emplace(location, targets_.size());
  if (is_new) {
    const store::Record* stored = data_.FindRow(location.table, location.row_key);
    targets_.push_back({{std::move(location.table), stored, stored}, std::move(location.row_key)});
  }
  return place->second;
}

size_t MutationBatch::Allocate(api::Key& key) {
  Location location = ids_.Complete(key, call_.scope);
  while (places_.contains(location)) location = ids_.Complete(key, call_.scope);
  const size_t place = TargetAt(std::move(location));
  targets_[place].id_allocated = true;
  return place;
}

absl::Status MutationBatch::ApplyOne(Mutation& mutation, Target& target,
                                     api::MutationResult& result) const {
  RETURN_IF_ERROR(CheckSequence(mutation.operation_case(), target.last_operation));
  target.last_operation = mutation.operation_case();
  store::RecordPtr& current = target.change.after;

  // A malformed entity is refused whatever is stored.
  std::string entity;
  api::MutationResult transformed;
  if (!mutation.has_delete_()) {
    ASSIGN_OR_RETURN(entity, Compose(mutation, current.get(), transformed));
  }
  ASSIGN_OR_RETURN(const bool conflicts, Conflicts(mutation, current.get()));
  result.set_conflict_detected(conflicts);
  if (conflicts) return absl::OkStatus();
  if (mutation.has_insert() && current) {
    return errors::kAlreadyThere(AsReference(MutatedKey(mutation), call_.scope));
  }
  if (mutation.has_update() && !current) {
    return errors::kNothingToUpdate(AsReference(MutatedKey(mutation), call_.scope));
  }
  result.Swap(&transformed);

  if (mutation.has_delete_()) {
    current = nullptr;
  } else if (!current || EntityOf(*current) != entity ||
             call_.backend.options.versions_every_write) {
    // A stored version is ahead of the clock if that was advanced before a restart.
    const int64_t stored = target.change.before ? TimesOf(*target.change.before).version : 0;
    current = MakeRow(target.row_key, entity,
                      {current ? TimesOf(*current).created : time_, std::max(time_, stored + 1)});
  }
  return absl::OkStatus();
}

absl::Status MutationBatch::CheckSequence(Mutation::OperationCase next,
                                          Mutation::OperationCase last) const {
  if (last == Mutation::OPERATION_NOT_SET) return absl::OkStatus();
  if (!transactional_) return errors::kRepeatedMutation();
  if (next != (last == Mutation::kDelete ? Mutation::kUpdate : Mutation::kInsert))
    return absl::OkStatus();
  return errors::kBadMutationSequence(OperationName(last), OperationName(next));
}

absl::StatusOr<std::string> MutationBatch::Compose(Mutation& mutation, const store::Record* current,
                                                   api::MutationResult& result) const {
  api::Entity* entity = WrittenEntity(mutation);
  api::Entity merged;
  if (mutation.has_property_mask()) {
    ASSIGN_OR_RETURN(const PropertyMask mask, PropertyMask::Parse(mutation.property_mask()));
    if (std::string room; current != nullptr)
      ParseMessage(EntityIn(call_.scope.stored.Outward(current->value(), room)), merged);
    *merged.mutable_key() = entity->key();
    RETURN_IF_ERROR(mask.Overwrite(*entity, merged));
    entity = &merged;
  }
  for (const api::PropertyTransform& transform : mutation.property_transforms()) {
    ASSIGN_OR_RETURN(*result.add_transform_results(),
                     ApplyTransform(transform, call_.scope, time_, *entity));
  }
  return EncodeEntity(*entity, call_.scope);
}

}  // namespace dowser::datastore

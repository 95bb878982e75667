#include "persistence/transfer/managed_entities.h"

#include <map>

#include "base/status_macros.h"
#include "base/utf8.h"
#include "emulator/datastore/entities/views.h"
#include "emulator/datastore/errors.h"
#include "emulator/datastore/limits.h"
#include "emulator/datastore/timestamps.h"
#include "managed_export.pb.h"

namespace dowser::persistence {
namespace {

namespace api = datastore::api;
using datastore::kVectorMeaning;

enum Meaning {
  kTimestampMeaning = 7,
  kGeoPointMeaning = 9,
  kBlobMeaning = 14,
  kIndexedBlobMeaning = 16,
  kEntityMeaning = 19,
  kUserMeaning = 20,
  kCompressedMeaning = 22,
  kEmptyArrayMeaning = 24,
};
constexpr const char* kCompressedUri = "ZLIB";

// An entity's key and a key value have the same fields under different numbers.
template <typename Partition, typename Path>
void WriteManagedKey(const api::Key& key, Partition& partition, Path& path) {
  const api::PartitionId& id = key.partition_id();
  partition.set_app(id.project_id());
  if (!id.namespace_id().empty()) partition.set_space(id.namespace_id());
  if (!id.database_id().empty()) partition.set_database(id.database_id());
  for (const api::Key::PathElement& element : key.path()) {
    auto& step = *path.add_step();
    step.set_kind(element.kind());
    if (element.has_id()) step.set_id(element.id());
    if (element.has_name()) step.set_name(element.name());
  }
}

template <typename Partition, typename Path>
void ReadManagedKey(const Partition& partition, const Path& path, api::Key& key) {
  api::PartitionId& id = *key.mutable_partition_id();
  id.set_project_id(partition.app().substr(partition.app().find('~') + 1));  // After "s~" or "e~".
  id.set_namespace_id(partition.space());
  id.set_database_id(partition.database() == "(default)" ? "" : partition.database());
  for (const auto& step : path.step()) {
    api::Key::PathElement& element = *key.add_path();
    element.set_kind(step.kind());
    if (step.id() != 0) element.set_id(step.id());
    if (step.has_name()) element.set_name(step.name());
  }
}

void WriteManagedValue(const api::Value& value, managed::Property& property) {
  managed::Value& out = *property.mutable_value();
  int meaning = value.meaning();
  if (value.has_boolean_value()) out.set_boolean(value.boolean_value());
  if (value.has_integer_value()) out.set_integer(value.integer_value());
  if (value.has_double_value()) out.set_real(value.double_value());
  if (value.has_string_value()) out.set_text(value.string_value());
  if (value.has_key_value())
    WriteManagedKey(value.key_value(), *out.mutable_link(), *out.mutable_link());
  if (value.has_timestamp_value()) {
    out.set_integer(datastore::ToMicros(value.timestamp_value()));
    meaning = kTimestampMeaning;
  } else if (value.has_blob_value()) {
    out.set_text(value.blob_value());
    if (meaning == kCompressedMeaning) property.set_meaning_uri(kCompressedUri);
    meaning = value.exclude_from_indexes() && meaning != kIndexedBlobMeaning ? kBlobMeaning
                                                                             : kIndexedBlobMeaning;
  } else if (value.has_geo_point_value()) {
    out.mutable_point()->set_latitude(value.geo_point_value().latitude());
    out.mutable_point()->set_longitude(value.geo_point_value().longitude());
    meaning = kGeoPointMeaning;
  } else if (value.has_entity_value() && meaning == kUserMeaning) {
    managed::Value::User& user = *out.mutable_user();
    user.set_email("");
    user.set_auth_domain("");
    user.set_gaia_id(0);
    for (const auto& [name, part] : value.entity_value().properties()) {
      if (name == "email") user.set_email(part.string_value());
      if (name == "auth_domain") user.set_auth_domain(part.string_value());
      if (name == "internal_id") user.set_gaia_id(part.integer_value());
      if (name == "user_id") user.set_user_id(part.string_value());
      if (name == "federated_identity") user.set_federated_identity(part.string_value());
      if (name == "federated_provider") user.set_federated_provider(part.string_value());
    }
    meaning = 0;
  } else if (value.has_entity_value()) {
    out.set_text(ToManagedEntity(value.entity_value()));
    meaning = kEntityMeaning;
  }
  if (meaning != 0) property.set_meaning(meaning);
}

void ReadUser(const managed::Value::User& user, api::Value& value) {
  value.set_meaning(kUserMeaning);
  auto& parts = *value.mutable_entity_value()->mutable_properties();
  parts["email"].set_string_value(user.email());
  parts["auth_domain"].set_string_value(user.auth_domain());
  if (user.gaia_id() != 0) parts["internal_id"].set_integer_value(user.gaia_id());
  if (user.has_user_id()) parts["user_id"].set_string_value(user.user_id());
  if (user.has_federated_identity())
    parts["federated_identity"].set_string_value(user.federated_identity());
  if (user.has_federated_provider())
    parts["federated_provider"].set_string_value(user.federated_provider());
  for (auto& [name, part] : parts) part.set_exclude_from_indexes(true);
}

absl::Status ReadManagedEntity(std::string_view bytes, int depth, api::Entity& entity);

// `value` has its flag already.
absl::Status ReadManagedValue(const managed::Property& property, int depth, api::Value& value) {
  const managed::Value& in = property.value();
  const int meaning = property.meaning();
  if (in.has_integer() && meaning == kTimestampMeaning) {
    *value.mutable_timestamp_value() = datastore::ToTimestamp(in.integer());
    if (datastore::IsValidTimestamp(value.timestamp_value())) return absl::OkStatus();
  }
  if (in.has_text() && meaning == kEntityMeaning) {
    return ReadManagedEntity(in.text(), depth + 1, *value.mutable_entity_value());
  }
  if (in.has_text() &&
      (meaning == kBlobMeaning || meaning == kIndexedBlobMeaning || !IsUtf8(in.text()))) {
    value.set_blob_value(in.text());
    if (meaning == kIndexedBlobMeaning && value.exclude_from_indexes()) value.set_meaning(meaning);
    if (property.meaning_uri() == kCompressedUri) value.set_meaning(kCompressedMeaning);
  } else if (in.has_point()) {
    value.mutable_geo_point_value()->set_latitude(in.point().latitude());
    value.mutable_geo_point_value()->set_longitude(in.point().longitude());
  } else if (in.has_user()) {
    ReadUser(in.user(), value);
  } else {
    value.set_null_value(google::protobuf::NULL_VALUE);
    if (in.has_boolean()) value.set_boolean_value(in.boolean());
    if (in.has_integer()) value.set_integer_value(in.integer());
    if (in.has_real()) value.set_double_value(in.real());
    if (in.has_text()) value.set_string_value(in.text());
    if (in.has_link()) ReadManagedKey(in.link(), in.link(), *value.mutable_key_value());
    value.set_meaning(meaning);
  }
  return absl::OkStatus();
}

absl::Status ReadManagedProperty(const managed::Property& property, bool indexed, int depth,
                                 api::Entity& entity) {
  api::Value* value = &(*entity.mutable_properties())[property.name()];
  if (property.meaning() == kEmptyArrayMeaning) {
    value->mutable_array_value();
    return absl::OkStatus();
  }
  if (property.meaning() == kVectorMeaning && property.value().has_real()) {
    value->set_meaning(kVectorMeaning);
    value->set_exclude_from_indexes(!indexed);
    value->mutable_array_value()->add_values()->set_double_value(property.value().real());
    return absl::OkStatus();
  }
  if (property.multiple()) value = value->mutable_array_value()->add_values();
  value->set_exclude_from_indexes(!indexed);
  return ReadManagedValue(property, depth, *value);
}

absl::Status ReadManagedEntity(std::string_view bytes, int depth, api::Entity& entity) {
  if (depth > datastore::limits::kEntityNesting)
    return datastore::errors::kNestedTooDeeply(datastore::limits::kEntityNesting);
  managed::Entity in;
  if (!in.ParseFromArray(bytes.data(), bytes.size()))
    return absl::InvalidArgumentError("it is not an entity");
  const managed::Key& key = in.key();
  if (!key.path().step().empty()) ReadManagedKey(key, key.path(), *entity.mutable_key());
  for (const managed::Property& property : in.indexed())
    RETURN_IF_ERROR(ReadManagedProperty(property, true, depth, entity));
  for (const managed::Property& property : in.unindexed())
    RETURN_IF_ERROR(ReadManagedProperty(property, false, depth, entity));
  return absl::OkStatus();
}

}  // namespace

std::string ToManagedEntity(const api::Entity& entity) {
  managed::Entity out;
  managed::Path& path = *out.mutable_key()->mutable_path();
  WriteManagedKey(entity.key(), *out.mutable_key(), path);
  out.mutable_root();
  if (!path.step().empty()) *out.mutable_root()->add_step() = path.step(0);

  std::map<std::string_view, const api::Value*> sorted;
  for (const auto& [name, value] : entity.properties()) sorted[name] = &value;
  for (const auto& [name, value] : sorted) {
    const auto add = [&out, name = name](const api::Value& flagged,
                                         bool multiple) -> managed::Property& {
      managed::Property& property =
          *(flagged.exclude_from_indexes() ? out.add_unindexed() : out.add_indexed());
      property.set_name(std::string(name));
      property.set_multiple(multiple);
      property.mutable_value();
      return property;
    };
    if (!value->has_array_value()) {
      WriteManagedValue(*value, add(*value, false));
    } else if (value->array_value().values().empty()) {
      add(*value, false).set_meaning(kEmptyArrayMeaning);
    }
    for (const api::Value& element : value->array_value().values()) {
      const bool vector = value->meaning() == kVectorMeaning;
      managed::Property& property = add(vector ? *value : element, true);
      WriteManagedValue(element, property);
      if (vector) property.set_meaning(kVectorMeaning);
    }
  }
  return out.SerializeAsString();
}

absl::Status FromManagedEntity(std::string_view bytes, api::Entity& entity) {
  return ReadManagedEntity(bytes, 0, entity);
}

}  // namespace dowser::persistence

#include "emulator/appengine/entities.h"

#include <algorithm>

#include "absl/container/inlined_vector.h"
#include "emulator/datastore/entities/views.h"
#include "emulator/datastore/timestamps.h"

namespace dowser::appengine {
namespace {

using datastore::kUserMeaning;
using datastore::kVectorMeaning;

void WriteUser(const api::Entity& parts, v3::Value::User& user) {
  user.set_email("");
  user.set_auth_domain("");
  user.set_gaia_id(0);
  for (const auto& [name, part] : parts.properties()) {
    if (name == "email") user.set_email(part.string_value());
    if (name == "auth_domain") user.set_auth_domain(part.string_value());
    if (name == "internal_id") user.set_gaia_id(part.integer_value());
    if (name == "user_id") user.set_user_id(part.string_value());
    if (name == "federated_identity") user.set_federated_identity(part.string_value());
    if (name == "federated_provider") user.set_federated_provider(part.string_value());
  }
}

}  // namespace

template <typename Partition, typename Path>
void Converter::WriteKey(const api::Key& key, Partition& partition, Path& path) const {
  const api::PartitionId& id = key.partition_id();
  partition.set_app(id.project_id() == project_ ? std::string(app_) : id.project_id());
  if (!id.namespace_id().empty()) partition.set_space(id.namespace_id());
  if (!id.database_id().empty()) partition.set_database(id.database_id());
  for (const api::Key::PathElement& element : key.path()) {
    auto& step = *path.add_step();
    step.set_kind(element.kind());
    if (element.has_id()) step.set_id(element.id());
    if (element.has_name()) step.set_name(element.name());
  }
}

void Converter::ToV3(const api::Key& key, v3::Key& out) const {
  WriteKey(key, out, *out.mutable_path());
}

void Converter::WriteValue(const api::Value& value, v3::Property& property) const {
  v3::Value& out = *property.mutable_value();
  int meaning = value.meaning();
  if (value.has_boolean_value()) out.set_boolean(value.boolean_value());
  if (value.has_integer_value()) out.set_integer(value.integer_value());
  if (value.has_double_value()) out.set_real(value.double_value());
  if (value.has_string_value()) out.set_text(value.string_value());
  if (value.has_key_value()) WriteKey(value.key_value(), *out.mutable_link(), *out.mutable_link());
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
  } else if (value.has_entity_value() &&
             (meaning == kUserMeaning || meaning == datastore::kProjectedMeaning)) {
    WriteUser(value.entity_value(), *out.mutable_user());
    meaning = 0;
  } else if (value.has_entity_value()) {
    v3::Entity embedded;
    ToV3(value.entity_value(), embedded);
    out.set_text(embedded.SerializeAsString());
    meaning = kEntityMeaning;
  }
  if (value.meaning() == datastore::kProjectedMeaning) meaning = value.meaning();
  if (meaning != 0) property.set_meaning(meaning);
}

void Converter::ToV3(const api::Entity& entity, v3::Entity& out) const {
  ToV3(entity.key(), *out.mutable_key());
  const v3::Path& path = out.key().path();
  out.mutable_root();
  if (!path.step().empty()) *out.mutable_root()->add_step() = path.step(0);

  absl::InlinedVector<std::pair<std::string_view, const api::Value*>, 32> sorted;
  for (const auto& [name, value] : entity.properties()) sorted.emplace_back(name, &value);
  std::sort(sorted.begin(), sorted.end());
  for (const auto& [name, value] : sorted) {
    const auto add = [&out, name = name](const api::Value& flagged,
                                         bool multiple) -> v3::Property& {
      v3::Property& property =
          *(flagged.exclude_from_indexes() ? out.add_unindexed() : out.add_indexed());
      property.set_name(std::string(name));
      property.set_multiple(multiple);
      property.mutable_value();
      return property;
    };
    if (!value->has_array_value()) {
      WriteValue(*value, add(*value, false));
    } else if (value->array_value().values().empty()) {
      add(*value, false).set_meaning(kEmptyArrayMeaning);
    }
    for (const api::Value& element : value->array_value().values()) {
      const bool vector = value->meaning() == kVectorMeaning;
      v3::Property& property = add(vector ? *value : element, true);
      WriteValue(element, property);
      if (vector) property.set_meaning(kVectorMeaning);
    }
  }
}

}  // namespace dowser::appengine

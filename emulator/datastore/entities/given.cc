#include "emulator/datastore/entities/given.h"

#include <algorithm>
#include <string>

#include "absl/container/inlined_vector.h"
#include "emulator/datastore/timestamps.h"

namespace dowser::datastore {
namespace {

void ViewValue(const api::Value& value, GivenValue& given);

void ViewEntity(const api::Entity& entity, GivenValue& given) {
  if (entity.has_key()) given.key = &entity.key();
  absl::InlinedVector<std::pair<std::string_view, const api::Value*>, 32> sorted;
  for (const auto& [name, value] : entity.properties()) sorted.emplace_back(name, &value);
  std::ranges::sort(sorted, {}, [](const auto& property) { return property.first; });
  given.parts.reserve(sorted.size());
  for (const auto& [name, value] : sorted) {
    GivenValue& property = given.parts.emplace_back();
    property.name = name;
    ViewValue(*value, property);
  }
}

void ViewValue(const api::Value& value, GivenValue& given) {
  given.type = value.value_type_case();
  given.meaning = value.meaning();
  given.excluded = value.exclude_from_indexes();
  switch (given.type) {
    case api::Value::kBooleanValue:
      given.integer = value.boolean_value() ? 1 : 0;
      break;
    case api::Value::kIntegerValue:
      given.integer = value.integer_value();
      break;
    case api::Value::kDoubleValue:
      given.real = value.double_value();
      break;
    case api::Value::kTimestampValue:
      given.integer = ToMicros(value.timestamp_value());
      break;
    case api::Value::kKeyValue:
      given.key = &value.key_value();
      break;
    case api::Value::kStringValue:
      given.text = value.string_value();
      break;
    case api::Value::kBlobValue:
      given.text = value.blob_value();
      break;
    case api::Value::kGeoPointValue:
      given.real = value.geo_point_value().latitude();
      given.longitude = value.geo_point_value().longitude();
      break;
    case api::Value::kEntityValue:
      ViewEntity(value.entity_value(), given);
      break;
    case api::Value::kArrayValue:
      given.parts.reserve(value.array_value().values_size());
      for (const api::Value& element : value.array_value().values())
        ViewValue(element, given.parts.emplace_back());
      break;
    case api::Value::kNullValue:
    case api::Value::VALUE_TYPE_NOT_SET:
      break;
  }
}

}  // namespace

GivenValue ToGiven(const api::Value& value) {
  GivenValue given;
  ViewValue(value, given);
  return given;
}

GivenValue ToGiven(const api::Entity& entity) {
  GivenValue given;
  ViewEntity(entity, given);
  return given;
}

void ToMessage(const GivenValue& given, api::Value& value) {
  value.set_meaning(given.meaning);
  value.set_exclude_from_indexes(given.excluded);
  switch (given.type) {
    case api::Value::kNullValue:
      return value.set_null_value(google::protobuf::NULL_VALUE);
    case api::Value::kBooleanValue:
      return value.set_boolean_value(given.integer != 0);
    case api::Value::kIntegerValue:
      return value.set_integer_value(given.integer);
    case api::Value::kDoubleValue:
      return value.set_double_value(given.real);
    case api::Value::kTimestampValue:
      return value.mutable_timestamp_value()->CopyFrom(ToTimestamp(given.integer));
    case api::Value::kKeyValue:
      return value.mutable_key_value()->CopyFrom(*given.key);
    case api::Value::kStringValue:
      return value.set_string_value(std::string(given.text));
    case api::Value::kBlobValue:
      return value.set_blob_value(std::string(given.text));
    case api::Value::kGeoPointValue:
      value.mutable_geo_point_value()->set_latitude(given.real);
      return value.mutable_geo_point_value()->set_longitude(given.longitude);
    case api::Value::kEntityValue:
      return ToMessage(given, *value.mutable_entity_value());
    case api::Value::kArrayValue: {
      api::ArrayValue& array = *value.mutable_array_value();
      for (const GivenValue& element : given.parts) ToMessage(element, *array.add_values());
      return;
    }
    case api::Value::VALUE_TYPE_NOT_SET:
      return;
  }
}

void ToMessage(const GivenValue& given, api::Entity& entity) {
  if (given.key != nullptr) *entity.mutable_key() = *given.key;
  for (const GivenValue& property : given.parts)
    ToMessage(property, (*entity.mutable_properties())[std::string(property.name)]);
}

void DecodedEntity::Clear() {
  value.key = nullptr;
  value.parts.clear();
  keys.Clear();
}

}  // namespace dowser::datastore

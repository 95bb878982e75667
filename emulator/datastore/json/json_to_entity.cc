#include "emulator/datastore/json/json_to_entity.h"

#include <algorithm>
#include <tuple>

#include "base/short_text.h"
#include "base/utf8.h"
#include "emulator/datastore/entities/views.h"
#include "emulator/datastore/json/json_fields.h"
#include "emulator/datastore/timestamps.h"

namespace dowser::datastore {
namespace {

// As in a protobuf map, the last of one name counts.
void SortProperties(std::vector<GivenValue>& properties) {
  const auto is_out_of_order = [](auto a, auto b) { return CompareNames(a, b) >= 0; };
  if (std::ranges::adjacent_find(properties, is_out_of_order, &GivenValue::name) ==
      properties.end()) {
    return;
  }
  std::ranges::reverse(properties);
  std::ranges::stable_sort(properties, {}, &GivenValue::name);
  const auto have_one_name = [](const GivenValue& a, const GivenValue& b) {
    return a.name == b.name;
  };
  properties.erase(std::unique(properties.begin(), properties.end(), have_one_name),
                   properties.end());
}

absl::Status NotUtf8() { return absl::InvalidArgumentError("it is not UTF-8"); }

template <typename Read, typename Stored>
absl::Status Store(const FieldLayout& field, const std::optional<Read>& read, Stored& stored) {
  if (!read) return BadValue(field);
  stored = static_cast<Stored>(*read);
  return absl::OkStatus();
}

template <typename Text>
absl::Status StoreText(const FieldLayout& field, const JsonValue& json, Text& text) {
  if (!IsString(json)) return BadValue(field);
  text = StringOf(json);
  return IsUtf8(text) ? absl::OkStatus() : NotUtf8();
}

}  // namespace

class EntityJsonReader::Builder {
 public:
  Builder(EntityJsonReader& reader, google::protobuf::RepeatedPtrField<api::Key>& keys)
      : wire_(reader.wire_), blobs_(reader.blobs_), keys_(keys) {}

  absl::Status Entity(const MessageLayout& type, const JsonValue& object, GivenValue& entity) {
    api::Key& key = *keys_.Add();
    const auto read = [&](const FieldLayout& field, const JsonValue& json) {
      return field.is_map ? Properties(field.message->fields[1], json, entity)
                          : Key(field, json, key, entity);
    };
    RETURN_IF_ERROR(ForEachField(type, object, depth_, read));
    SortProperties(entity.parts);
    return absl::OkStatus();
  }

 private:
  absl::Status Properties(const FieldLayout& values, const JsonValue& map, GivenValue& entity) {
    for (const auto& member : map.GetObject()) {
      GivenValue& property = entity.parts.emplace_back();
      property.name = StringOf(member.name);
      if (!IsUtf8(property.name)) return NotUtf8();
      RETURN_IF_ERROR(Value(values, member.value, property));
    }
    return absl::OkStatus();
  }

  absl::Status Value(const FieldLayout& holder, const JsonValue& object, GivenValue& value) {
    const auto read = [&](const FieldLayout& field, const JsonValue& json) {
      if (field.number == api::Value::kMeaningFieldNumber)
        return Store(field, ToVarint(field, json), value.meaning);
      if (field.number == api::Value::kExcludeFromIndexesFieldNumber)
        return Store(field, ToVarint(field, json), value.excluded);
      value.type = static_cast<api::Value::ValueTypeCase>(field.number);
      return Content(field, json, value);
    };
    return Fields(holder, object, read);
  }

  absl::Status Content(const FieldLayout& field, const JsonValue& json, GivenValue& value) {
    switch (value.type) {
      case api::Value::kBooleanValue:
      case api::Value::kIntegerValue:
        return Store(field, ToVarint(field, json), value.integer);
      case api::Value::kDoubleValue:
        return Store(field, ToDouble(json), value.real);
      case api::Value::kStringValue:
        return StoreText(field, json, value.text);
      case api::Value::kBlobValue:
        RETURN_IF_ERROR(Store(field, ToBytes(json), blobs_.emplace_back()));
        value.text = blobs_.back();
        return absl::OkStatus();
      case api::Value::kTimestampValue:
        RETURN_IF_ERROR(FieldToWire(field, json, wire_));
        value.integer = ReadTimestamp(wire_);
        return absl::OkStatus();
      case api::Value::kGeoPointValue:
        RETURN_IF_ERROR(FieldToWire(field, json, wire_));
        std::tie(value.real, value.longitude) = ReadGeoPoint(wire_);
        return absl::OkStatus();
      case api::Value::kKeyValue:
        return Key(field, json, *keys_.Add(), value);
      case api::Value::kEntityValue:
        return json.IsObject() ? Entity(*field.message, json, value) : BadValue(field);
      case api::Value::kArrayValue:
        return Array(field, json, value);
      case api::Value::kNullValue:
      case api::Value::VALUE_TYPE_NOT_SET:
        break;
    }
    return ToVarint(field, json) ? absl::OkStatus() : BadValue(field);
  }

  absl::Status Array(const FieldLayout& holder, const JsonValue& object, GivenValue& array) {
    return Fields(holder, object, [&](const FieldLayout& field, const JsonValue& list) {
      array.parts.reserve(list.Size());
      for (const JsonValue& element : list.GetArray())
        RETURN_IF_ERROR(Value(field, element, array.parts.emplace_back()));
      return absl::OkStatus();
    });
  }

  absl::Status Key(const FieldLayout& holder, const JsonValue& object, api::Key& key,
                   GivenValue& owner) {
    owner.key = &key;
    return Fields(holder, object, [&](const FieldLayout& field, const JsonValue& json) {
      if (!field.is_repeated) return Partition(field, json, *key.mutable_partition_id());
      for (const JsonValue& element : json.GetArray())
        RETURN_IF_ERROR(PathElement(field, element, *key.add_path()));
      return absl::OkStatus();
    });
  }

  absl::Status Partition(const FieldLayout& holder, const JsonValue& object,
                         api::PartitionId& partition) {
    return Fields(holder, object, [&](const FieldLayout& field, const JsonValue& json) {
      if (field.number == api::PartitionId::kProjectIdFieldNumber)
        return StoreText(field, json, *partition.mutable_project_id());
      if (field.number == api::PartitionId::kDatabaseIdFieldNumber)
        return StoreText(field, json, *partition.mutable_database_id());
      return StoreText(field, json, *partition.mutable_namespace_id());
    });
  }

  absl::Status PathElement(const FieldLayout& holder, const JsonValue& object,
                           api::Key::PathElement& element) {
    return Fields(holder, object, [&](const FieldLayout& field, const JsonValue& json) {
      if (field.number == api::Key::PathElement::kKindFieldNumber)
        return StoreText(field, json, *element.mutable_kind());
      if (field.number == api::Key::PathElement::kNameFieldNumber)
        return StoreText(field, json, *element.mutable_name());
      const std::optional<int64_t> id = ToVarint(field, json);
      if (!id) return BadValue(field);
      element.set_id(*id);
      return absl::OkStatus();
    });
  }

  // Of the message that `object` gives for the field `holder`.
  template <typename Read>
  absl::Status Fields(const FieldLayout& holder, const JsonValue& object, Read read) {
    return object.IsObject() ? ForEachField(*holder.message, object, depth_, read)
                             : BadValue(holder);
  }

  std::string& wire_;
  std::deque<std::string>& blobs_;
  google::protobuf::RepeatedPtrField<api::Key>& keys_;
  int depth_ = 0;
};

absl::Status EntityJsonReader::operator()(std::string_view json, DecodedEntity& entity) {
  entity.Clear();
  blobs_.clear();
  json_ = json;
  return ReadObject(json_, [&](const JsonValue& object) {
    return Builder(*this, entity.keys)
        .Entity(MessageLayout::Of(*api::Entity::descriptor()), object, entity.value);
  });
}

}  // namespace dowser::datastore

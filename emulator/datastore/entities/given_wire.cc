#include <algorithm>
#include <functional>

#include "base/utf8.h"
#include "emulator/datastore/entities/given.h"
#include "emulator/datastore/entities/views.h"
#include "emulator/datastore/timestamps.h"
#include "emulator/datastore/wire.h"

namespace dowser::datastore {
namespace {

// As in a protobuf map, the last of one name counts.
void SortProperties(std::vector<GivenValue>& properties) {
  if (std::ranges::adjacent_find(properties, std::greater_equal(), &GivenValue::name) ==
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

class WireDecoder {
 public:
  explicit WireDecoder(google::protobuf::RepeatedPtrField<api::Key>& keys) : keys_(keys) {}

  bool is_utf8() const { return is_utf8_; }

  [[gnu::flatten]] void Entity(std::string_view message, GivenValue& entity) {
    api::Key& key = *keys_.Add();
    for (wire::Reader fields(message); fields.next();) {
      if (fields.tag() == api::Entity::kKeyFieldNumber) {
        entity.key = Key(fields.get_text(), key);
        continue;
      }
      const auto [name, value] = wire::MapEntry(fields.get_text());
      GivenValue& property = entity.parts.emplace_back();
      property.name = Text(name);
      Value(value, property);
    }
    SortProperties(entity.parts);
  }

 private:
  void Value(std::string_view message, GivenValue& value) {
    for (wire::Reader fields(message); fields.next();) {
      if (fields.tag() == api::Value::kMeaningFieldNumber) {
        value.meaning = fields.get_int32();
      } else if (fields.tag() == api::Value::kExcludeFromIndexesFieldNumber) {
        value.excluded = fields.get_bool();
      } else {
        value.type = static_cast<api::Value::ValueTypeCase>(fields.tag());
        Content(fields, value);
      }
    }
  }

  void Content(wire::Reader& field, GivenValue& value) {
    switch (value.type) {
      case api::Value::kBooleanValue:
      case api::Value::kIntegerValue:
        value.integer = field.get_int64();
        break;
      case api::Value::kDoubleValue:
        value.real = field.get_double();
        break;
      case api::Value::kTimestampValue:
        value.integer = ReadTimestamp(field.get_text());
        break;
      case api::Value::kKeyValue:
        value.key = Key(field.get_text(), *keys_.Add());
        break;
      case api::Value::kStringValue:
        value.text = Text(field.get_text());
        break;
      case api::Value::kBlobValue:
        value.text = field.get_text();
        break;
      case api::Value::kGeoPointValue:
        std::tie(value.real, value.longitude) = ReadGeoPoint(field.get_text());
        break;
      case api::Value::kEntityValue:
        Entity(field.get_text(), value);
        break;
      case api::Value::kArrayValue:
        for (wire::Reader elements(field.get_text()); elements.next();)
          Value(elements.get_text(), value.parts.emplace_back());
        break;
      case api::Value::kNullValue:
      case api::Value::VALUE_TYPE_NOT_SET:
        field.skip();
    }
  }

  const api::Key* Key(std::string_view message, api::Key& key) {
    if (!key.ParseFromArray(message.data(), static_cast<int>(message.size()))) is_utf8_ = false;
    return &key;
  }

  std::string_view Text(std::string_view text) {
    if (!IsUtf8(text)) is_utf8_ = false;
    return text;
  }

  google::protobuf::RepeatedPtrField<api::Key>& keys_;
  bool is_utf8_ = true;
};

}  // namespace

void DecodedEntity::Clear() {
  value.key = nullptr;
  value.parts.clear();
  keys.Clear();
}

bool DecodeEntity(std::string_view message, DecodedEntity& entity) {
  entity.Clear();
  WireDecoder decoder(entity.keys);
  decoder.Entity(message, entity.value);
  return decoder.is_utf8();
}

}  // namespace dowser::datastore

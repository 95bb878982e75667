#include "emulator/datastore/entities/encoding.h"

#include <algorithm>
#include <cmath>

#include "base/byte_writer.h"
#include "base/status_macros.h"
#include "emulator/datastore/entities/views.h"
#include "emulator/datastore/errors.h"
#include "emulator/datastore/limits.h"
#include "emulator/datastore/timestamps.h"
#include "emulator/datastore/wire.h"
#include "google/protobuf/io/coded_stream.h"

namespace dowser::datastore {
namespace {

absl::Status CheckGivenVector(const GivenValue& value) {
  const auto is_double = [](const GivenValue& e) { return e.type == api::Value::kDoubleValue; };
  const bool valid = value.type == api::Value::kArrayValue && !value.parts.empty() &&
                     value.parts.size() <= limits::kVectorDimensions &&
                     std::ranges::all_of(value.parts, is_double);
  return valid ? absl::OkStatus() : errors::kBadVector(limits::kVectorDimensions);
}

// A property of a plain type takes no call: Properties() is flattened, up to the rarer types.
class Encoder {
 public:
  Encoder(const Scope& scope, std::string& out, size_t expected_size)
      : scope_(scope), out_(out, expected_size) {}

  [[gnu::flatten]] absl::Status Properties(const GivenValue& entity) {
    for (const GivenValue& property : entity.parts) {
      RETURN_IF_ERROR(CheckWritableName(property.name, "property.name"));
      const wire::Submessage entry(out_, api::Entity::kPropertiesFieldNumber);
      wire::AddBytes(out_, kMapKeyField, property.name);
      const wire::Submessage value(out_, kMapValueField);
      RETURN_IF_ERROR(Value(property, property.name));
    }
    return absl::OkStatus();
  }

  absl::Status Value(const GivenValue& value, std::string_view name) {
    if (value.meaning == kProjectedMeaning) return errors::kProjectedValue();
    RETURN_IF_ERROR(Content(value, name));
    if (value.meaning != 0) wire::AddInteger(out_, api::Value::kMeaningFieldNumber, value.meaning);
    if (value.excluded) wire::AddInteger(out_, api::Value::kExcludeFromIndexesFieldNumber, 1);
    return absl::OkStatus();
  }

  // The value without its meaning and flag.
  absl::Status Content(const GivenValue& value, std::string_view name) {
    const int field = value.type;
    switch (value.type) {
      case api::Value::kNullValue:
      case api::Value::kBooleanValue:
      case api::Value::kIntegerValue:
        wire::AddInteger(out_, field, value.integer);
        return absl::OkStatus();
      case api::Value::kDoubleValue:
        wire::AddDouble(out_, field, value.real);
        return absl::OkStatus();
      case api::Value::kTimestampValue:
        if (!IsValidTime(value.integer)) return errors::kBadTimestamp();
        AddTimestamp(out_, field, value.integer);
        return absl::OkStatus();
      case api::Value::kKeyValue:
        RETURN_IF_ERROR(CheckKeyPath(*value.key, LastElement::kComplete));
        Key(field, *value.key);
        return absl::OkStatus();
      case api::Value::kStringValue:
      case api::Value::kBlobValue:
        return Text(value, name);
      case api::Value::kGeoPointValue:
        return GeoPoint(value.real, value.longitude);
      case api::Value::kEntityValue:
        return EmbeddedEntity(value);
      case api::Value::kArrayValue:
        return Array(value, name);
      case api::Value::VALUE_TYPE_NOT_SET:
        break;
    }
    return errors::kNoValue(name);
  }

  [[gnu::noinline]] void Key(int field, const api::Key& key) {
    const wire::Submessage message(out_, field);
    AppendStoredKey(key, scope_, out_);
  }

 private:
  absl::Status Text(const GivenValue& value, std::string_view name) {
    const size_t limit = value.excluded ? limits::kUnindexedValueBytes : limits::kIndexedValueBytes;
    if (value.text.size() > limit) return errors::kValueTooLong(name, limit);
    wire::AddBytes(out_, value.type, value.text);
    return absl::OkStatus();
  }

  [[gnu::noinline]] absl::Status GeoPoint(double latitude, double longitude) {
    if (!(std::abs(latitude) <= 90)) return errors::kBadLatitude();
    if (!(std::abs(longitude) <= 180)) return errors::kBadLongitude();
    const wire::Submessage message(out_, api::Value::kGeoPointValueFieldNumber);
    wire::AddDouble(out_, google::type::LatLng::kLatitudeFieldNumber, latitude);
    wire::AddDouble(out_, google::type::LatLng::kLongitudeFieldNumber, longitude);
    return absl::OkStatus();
  }

  [[gnu::noinline]] absl::Status EmbeddedEntity(const GivenValue& entity) {
    if (++depth_ > limits::kEntityNesting) return errors::kNestedTooDeeply(limits::kEntityNesting);
    const wire::Submessage message(out_, api::Value::kEntityValueFieldNumber);
    if (entity.key != nullptr && !entity.key->path().empty()) {
      RETURN_IF_ERROR(CheckKeyPath(*entity.key, LastElement::kEither));
      Key(api::Entity::kKeyFieldNumber, *entity.key);
    }
    RETURN_IF_ERROR(Properties(entity));
    --depth_;
    return absl::OkStatus();
  }

  [[gnu::noinline]] absl::Status Array(const GivenValue& array, std::string_view name) {
    const bool vector = array.meaning == kVectorMeaning;
    if (vector) RETURN_IF_ERROR(CheckGivenVector(array));
    if (!vector && array.excluded) return errors::kExcludedArray();
    if (!vector && array.meaning != 0) return errors::kArrayMeaning();
    const wire::Submessage message(out_, api::Value::kArrayValueFieldNumber);
    for (const bool excluded : {false, true}) {
      for (const GivenValue& element : array.parts) {
        if (vector ? excluded : element.excluded != excluded) continue;
        if (element.type == api::Value::kArrayValue) return errors::kNestedArray();
        const wire::Submessage slot(out_, api::ArrayValue::kValuesFieldNumber);
        RETURN_IF_ERROR(Value(element, name));
      }
    }
    return absl::OkStatus();
  }

  const Scope& scope_;
  ByteWriter out_;
  int depth_ = 0;
};

}  // namespace

absl::Status EncodeEntity(const GivenValue& entity, const Scope& scope, std::string& out) {
  constexpr size_t kUsualBytes = 512;
  Encoder encoder(scope, out, kUsualBytes);
  encoder.Key(api::Entity::kKeyFieldNumber, *entity.key);
  return encoder.Properties(entity);
}

absl::StatusOr<std::string> EncodeEntity(const api::Entity& entity, const Scope& scope) {
  std::string bytes;
  RETURN_IF_ERROR(EncodeEntity(ToGiven(entity), scope, bytes));
  return bytes;
}

absl::StatusOr<std::string> EncodeOperand(const api::Value& value, std::string_view property,
                                          const Scope& scope) {
  if (value.has_array_value()) return errors::kArrayOperand();
  if (value.has_entity_value() && value.meaning() != kUserMeaning) return errors::kEntityOperand();
  std::string bytes;
  RETURN_IF_ERROR(Encoder(scope, bytes, /*expected_size=*/0).Content(ToGiven(value), property));
  return bytes;
}

absl::Status CheckVector(const api::Value& value) { return CheckGivenVector(ToGiven(value)); }

bool ParseMessage(std::string_view bytes, google::protobuf::MessageLite& message) {
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()),
                                               bytes.size());
  input.SetRecursionLimit(limits::kMessageNesting);
  return message.ParseFromCodedStream(&input) && input.ConsumedEntireMessage();
}

}  // namespace dowser::datastore

#include "emulator/datastore/entities/views.h"

#include <algorithm>
#include <cstring>

#include "emulator/datastore/timestamps.h"

namespace dowser::datastore {

PartitionView ReadPartition(std::string_view key) {
  const std::string_view partition = wire::Field(key, api::Key::kPartitionIdFieldNumber);
  return {wire::Field(partition, api::PartitionId::kProjectIdFieldNumber),
          wire::Field(partition, api::PartitionId::kDatabaseIdFieldNumber),
          wire::Field(partition, api::PartitionId::kNamespaceIdFieldNumber)};
}

PathElementView ReadPathElement(std::string_view element) {
  PathElementView view;
  for (wire::Reader fields(element); fields.next();) {
    if (fields.tag() == api::Key::PathElement::kIdFieldNumber) {
      view.id = fields.get_int64();
    } else {
      const bool kind = fields.tag() == api::Key::PathElement::kKindFieldNumber;
      if (kind) {
        view.kind = fields.get_text();
      } else {
        view.name = fields.get_text();
      }
    }
  }
  return view;
}

std::optional<ValueView> KeyAsValue(std::string_view entity) {
  const std::string_view key = KeyOf(entity);
  bool complete = false;
  ForEachPathElement(key, [&complete](const PathElementView& element) {
    complete = element.id != 0 || !element.name.empty();
  });
  if (!complete) return std::nullopt;
  return ValueView{.type = ValueType::kKey, .bytes = key};
}

bool ReadElements(const ValueView& vector, std::span<double> elements) {
  // An element is a tag, a length of one byte, and a value that begins with its double.
  constexpr size_t kHeadBytes = 3;
  constexpr size_t kPlainBytes = kHeadBytes + sizeof(double);
  // Past the end too, since the next entity's vector tends to follow in memory.
  constexpr size_t kBytesReadAhead = 4096;
  const char* at = vector.bytes.data();
  const char* const end = at + vector.bytes.size();
  // Most elements have nothing after their double, and several of those can be checked at once.
  constexpr size_t kAtOnce = 4;
  size_t done = 0;
  for (;
       done + kAtOnce <= elements.size() && static_cast<size_t>(end - at) >= kAtOnce * kPlainBytes;
       done += kAtOnce) {
    const uintptr_t ahead = reinterpret_cast<uintptr_t>(at) + kBytesReadAhead;
    __builtin_prefetch(reinterpret_cast<const void*>(ahead));  // NOLINT(performance-no-int-to-ptr)
    size_t longer = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < kAtOnce; ++i) {
      std::memcpy(&elements[done + i], at + i * kPlainBytes + kHeadBytes, sizeof(double));
      longer |= at[i * kPlainBytes + 1] ^ (kPlainBytes - 2);
    }
    if (longer != 0) break;
    at += kAtOnce * kPlainBytes;
  }
  for (double& element : elements.subspan(done)) {
    if (at == end) return false;
    std::memcpy(&element, at + kHeadBytes, sizeof element);
    at += 2 + at[1];
  }
  return at == end;
}

std::pair<double, double> ReadGeoPoint(std::string_view point) {
  double latitude = 0;
  double longitude = 0;
  for (wire::Reader fields(point); fields.next();) {
    if (fields.tag() == google::type::LatLng::kLatitudeFieldNumber) {
      latitude = fields.get_double();
    } else {
      longitude = fields.get_double();
    }
  }
  return {latitude, longitude};
}

[[gnu::flatten]] ValueView ReadValue(std::string_view value) {
  ValueView view;
  for (wire::Reader fields(value); fields.next();) {
    const auto take_bytes = [&](ValueType type) {
      view.type = type;
      view.bytes = fields.get_text();
    };
    switch (fields.tag()) {
      case api::Value::kBooleanValueFieldNumber:
        view.type = ValueType::kBoolean;
        view.integer = fields.get_int64();
        break;
      case api::Value::kIntegerValueFieldNumber:
        view.type = ValueType::kInteger;
        view.integer = fields.get_int64();
        break;
      case api::Value::kDoubleValueFieldNumber:
        view.type = ValueType::kDouble;
        view.real = fields.get_double();
        break;
      case api::Value::kTimestampValueFieldNumber:
        view.type = ValueType::kTimestamp;
        view.integer = ReadTimestamp(fields.get_text());
        break;
      case api::Value::kGeoPointValueFieldNumber:
        view.type = ValueType::kGeoPoint;
        std::tie(view.real, view.longitude) = ReadGeoPoint(fields.get_text());
        break;
      case api::Value::kKeyValueFieldNumber:
        take_bytes(ValueType::kKey);
        break;
      case api::Value::kStringValueFieldNumber:
        take_bytes(ValueType::kString);
        break;
      case api::Value::kBlobValueFieldNumber:
        take_bytes(ValueType::kBlob);
        break;
      case api::Value::kEntityValueFieldNumber:
        take_bytes(ValueType::kEntity);
        break;
      case api::Value::kArrayValueFieldNumber:
        view.is_array = true;
        view.bytes = fields.get_text();
        break;
      case api::Value::kMeaningFieldNumber:  // Written after the value itself.
        if (const int meaning = fields.get_int32(); meaning == kVectorMeaning && view.is_array) {
          view.type = ValueType::kVector;
          view.is_array = false;
        } else {
          view.is_user = meaning == kUserMeaning && view.type == ValueType::kEntity;
        }
        break;
      case api::Value::kExcludeFromIndexesFieldNumber:
        view.excluded = fields.get_bool();
        break;
      default:
        fields.skip();
    }
  }
  return view;
}

}  // namespace dowser::datastore

#pragma once

// Reads keys, values and entities in the wire format that encoding.h writes, without copying.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "base/short_text.h"
#include "emulator/datastore/messages.h"
#include "emulator/datastore/wire.h"
#include "suggest/datastore/index.h"
#include "suggest/datastore/write_shape.h"

namespace dowser::datastore {

inline constexpr int kProjectedMeaning = 18;
inline constexpr int kUserMeaning = 20;  // Of an entity value that is an App Engine user.
inline constexpr int kVectorMeaning = 31;

// The two fields of an entry in a protobuf map.
inline constexpr int kMapKeyField = 1;
inline constexpr int kMapValueField = 2;

struct PartitionView {
  std::string_view project;
  std::string_view database;
  std::string_view space;
};
PartitionView ReadPartition(std::string_view key);

struct PathElementView {
  std::string_view kind;
  std::string_view name;  // Empty if the element has an id.
  int64_t id = 0;
};
PathElementView ReadPathElement(std::string_view element);

template <typename Visit>
void ForEachPathElement(std::string_view key, Visit visit) {
  for (wire::Reader fields(key); fields.next(api::Key::kPathFieldNumber);) {
    visit(ReadPathElement(fields.get_text()));
  }
}

// Its latitude and longitude.
std::pair<double, double> ReadGeoPoint(std::string_view point);

struct ValueView {
  ValueType type = ValueType::kNull;
  bool is_array = false;  // A vector is one value, not an array.
  bool is_user = false;   // An entity that is indexed as one value.
  bool excluded = false;
  int64_t integer = 0;  // Also a boolean, and a timestamp's microseconds.
  double real = 0;      // Also a latitude.
  double longitude = 0;
  std::string_view bytes;  // A string or blob, or the message of a key, entity, array or vector.
};
ValueView ReadValue(std::string_view value);

// Visits the elements of an array or vector.
template <typename Visit>
void ForEachElement(const ValueView& array, Visit visit) {
  for (wire::Reader fields(array.bytes); fields.next();) visit(ReadValue(fields.get_text()));
}

// False unless the vector has just as many elements as there is room for.
bool ReadElements(const ValueView& vector, std::span<double> elements);

// Visits a property's one value, or each value of its array.
template <typename Visit>
void ForEachValue(std::string_view property_value, Visit visit) {
  const ValueView value = ReadValue(property_value);
  if (value.is_array) {
    ForEachElement(value, visit);
  } else {
    visit(value);
  }
}

// Calls `visit(name, value)`, with the value still in wire format.
template <typename Visit>
void ForEachProperty(std::string_view entity, Visit visit) {
  for (wire::Reader fields(entity); fields.next(api::Entity::kPropertiesFieldNumber);) {
    const auto [name, value] = wire::MapEntry(fields.get_text());
    visit(name, value);
  }
}

inline std::string_view KeyOf(std::string_view entity) {
  return wire::Field(entity, api::Entity::kKeyFieldNumber);
}

// An embedded entity's key as a value, if it has a complete one.
std::optional<ValueView> KeyAsValue(std::string_view entity);

// Visits the values that queries know as `name`: "a.b" is a property of that very name, and also
// the "b" of each indexed entity under "a"; "a.__key__" is their keys. Excluded values are visited.
template <typename Visit>
void ForEachValueNamed(std::string_view entity, std::string_view name, const Visit& visit) {
  if (name == kKeyProperty) {
    if (const std::optional<ValueView> key = KeyAsValue(entity)) visit(*key);
    return;
  }
  ForEachProperty(entity, [&](std::string_view property, std::string_view value) {
    // As starts_with, which calls memcmp for each property.
    if (!IsSameName(property, {name.data(), std::min(name.size(), property.size())})) return;
    if (name.size() == property.size()) return ForEachValue(value, visit);
    if (name[property.size()] != '.') return;
    ForEachValue(value, [&](const ValueView& outer) {
      if (outer.type != ValueType::kEntity || outer.excluded) return;
      ForEachValueNamed(outer.bytes, name.substr(property.size() + 1), visit);
    });
  });
}

inline bool IsIndexed(const ValueView& value) {
  const bool has_parts = value.type == ValueType::kEntity || value.type == ValueType::kVector;
  return !value.excluded && (!has_parts || value.is_user);
}

}  // namespace dowser::datastore

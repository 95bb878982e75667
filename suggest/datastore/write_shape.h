#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace dowser::datastore {

enum class ValueType {
  kNull,
  kInteger,
  kTimestamp,
  kBoolean,
  kString,
  kBlob,
  kDouble,
  kGeoPoint,
  kKey,
  kEntity,
  kVector,
};

// One bit for each ValueType.
using ValueTypes = uint16_t;
constexpr ValueTypes TypeBit(ValueType type) { return 1U << static_cast<unsigned>(type); }

// What one entity holds under one property name.
struct PropertyShape {
  std::string_view name;  // Dotted, if nested.
  bool nested = false;    // Inside an embedded entity, where names are often user data.
  ValueTypes indexed_types = 0;
  ValueTypes excluded_types = 0;
  size_t indexed_values = 0;  // Distinct ones.
  size_t indexed_bytes = 0;   // Their total size, as production counts it.
  // The least indexed value, in bytes that sort as values do. For spotting values that only ever
  // rise; never to be logged.
  std::string_view least_value;
};

enum class KeyStyle { kName, kChosenId, kAllocatedId };

// One written entity. The views last only for the call that is given them.
struct WriteShape {
  std::string_view kind;
  size_t path_length = 1;
  KeyStyle key_style = KeyStyle::kName;
  std::string_view ordered_key;  // In bytes that sort as keys do; never to be logged.
  size_t key_bytes = 0;          // As production counts them.
  size_t entity_bytes = 0;
  std::vector<PropertyShape> properties;  // Sorted by name.
};

}  // namespace dowser::datastore

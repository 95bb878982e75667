#pragma once

// Values as a client or a file gives them, before they are checked. They only view their text, so
// an import makes them far faster than it could make protobuf's messages.

#include <cstdint>
#include <string_view>
#include <vector>

#include "emulator/datastore/messages.h"

namespace dowser::datastore {

struct GivenValue {
  std::string_view name;  // If it is a property.
  api::Value::ValueTypeCase type = api::Value::VALUE_TYPE_NOT_SET;
  int meaning = 0;
  bool excluded = false;
  int64_t integer = 0;  // Also a boolean, and a timestamp's microseconds.
  double real = 0;      // Also a latitude.
  double longitude = 0;
  std::string_view text;          // A string or a blob.
  const api::Key* key = nullptr;  // Also an entity's, if it has one.
  std::vector<GivenValue> parts;  // An array's elements, or an entity's properties in name order.
};

// The result views the message.
GivenValue ToGiven(const api::Value& value);
GivenValue ToGiven(const api::Entity& entity);

void ToMessage(const GivenValue& given, api::Value& value);
void ToMessage(const GivenValue& given, api::Entity& entity);

// An entity with the keys that it views. Reusing one for many records saves allocations.
struct DecodedEntity {
  GivenValue value;
  google::protobuf::RepeatedPtrField<api::Key> keys;  // The first is its own, or else empty.

  void Clear();
  api::Key& key() { return keys[0]; }
};

}  // namespace dowser::datastore

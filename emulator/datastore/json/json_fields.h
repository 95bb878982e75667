#pragma once

// What protobuf's JSON mapping accepts for a message's fields. Include it only from .cc files.

#include <rapidjson/document.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "base/status_macros.h"
#include "emulator/datastore/json/message_layout.h"
#include "emulator/datastore/limits.h"

namespace dowser::datastore {

using JsonValue = rapidjson::Value;

// Parses `json` in place, and gives its object to `read`. Numbers are kept as text. Nothing checks
// that strings are UTF-8.
absl::Status ReadObject(std::string& json, absl::FunctionRef<absl::Status(const JsonValue&)> read);

inline std::string_view StringOf(const JsonValue& json) {
  return {json.GetString(), json.GetStringLength()};
}

// Numbers and strings both point into the text, where only a string follows a quote.
inline bool IsString(const JsonValue& json) {
  return json.IsString() && json.GetString()[-1] == '"';
}

// Each gives none for a value that is not of its type.
std::optional<double> ToDouble(const JsonValue& json);
std::optional<int64_t> ToVarint(const FieldLayout& field, const JsonValue& json);
std::optional<std::string> ToBytes(const JsonValue& json);

absl::Status BadValue(const FieldLayout& field);
absl::Status UnknownField(const MessageLayout& type, std::string_view name);
absl::Status SecondOfOneof(const FieldLayout& field);

// Calls `read(field, value)` for each member that sets a field. `depth` counts the messages that
// are being read.
template <typename Read>
absl::Status ForEachField(const MessageLayout& type, const JsonValue& object, int& depth,
                          Read read) {
  if (++depth > limits::kMessageNesting) return absl::InvalidArgumentError("It nests too deeply.");
  uint64_t oneofs_set = 0;
  for (const auto& member : object.GetObject()) {
    const FieldLayout* field = type.FieldNamed(StringOf(member.name));
    if (field == nullptr) return UnknownField(type, StringOf(member.name));
    if (member.value.IsNull() && !field->is_null_value) continue;
    if ((oneofs_set & field->oneof_bit) != 0) return SecondOfOneof(*field);
    oneofs_set |= field->oneof_bit;
    if (field->is_repeated && (field->is_map ? !member.value.IsObject() : !member.value.IsArray()))
      return BadValue(*field);
    RETURN_IF_ERROR(read(*field, member.value));
  }
  --depth;
  return absl::OkStatus();
}

// Overwrites `out` with the message that `json` gives for `field`, in wire format.
absl::Status FieldToWire(const FieldLayout& field, const JsonValue& json, std::string& out);

}  // namespace dowser::datastore

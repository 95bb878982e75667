#include <cstdint>
#include <optional>

#include "base/byte_writer.h"
#include "emulator/datastore/json/json_fields.h"
#include "emulator/datastore/json/json_mapping.h"
#include "emulator/datastore/timestamps.h"
#include "emulator/datastore/wire.h"
#include "google/protobuf/util/time_util.h"

namespace dowser::datastore {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

class WireBuilder {
 public:
  WireBuilder(std::string& out, size_t expected_size) : out_(out, expected_size) {}

  absl::Status Fields(const MessageLayout& type, const JsonValue& object) {
    return ForEachField(type, object, depth_, [&](const FieldLayout& field, const JsonValue& json) {
      return field.is_repeated ? Collection(field, json) : Single(field, json);
    });
  }

  // Without its tag and size.
  absl::Status Message(const FieldLayout& field, const JsonValue& json) {
    const MessageLayout& type = *field.message;
    if (type.is_wrapper && !json.IsObject()) {
      return Single(type.fields[0], json).ok() ? absl::OkStatus() : BadValue(field);
    }
    if (type.is_timestamp && json.IsString()) {
      google::protobuf::Timestamp time;
      thread_local std::string text;
      text = StringOf(json);
      if (text.find('\0') != std::string::npos ||
          !google::protobuf::util::TimeUtil::FromString(text, &time))
        return BadValue(field);
      AddTimestampFields(out_, time.seconds(), time.nanos());
      return absl::OkStatus();
    }
    return json.IsObject() ? Fields(type, json) : BadValue(field);
  }

 private:
  absl::Status Collection(const FieldLayout& field, const JsonValue& json) {
    if (json.IsArray()) {
      for (const JsonValue& element : json.GetArray()) RETURN_IF_ERROR(Single(field, element));
      return absl::OkStatus();
    }
    for (const auto& member : json.GetObject()) {
      const wire::Submessage entry(out_, field.number);
      RETURN_IF_ERROR(Single(field.message->fields[0], member.name));
      RETURN_IF_ERROR(Single(field.message->fields[1], member.value));
    }
    return absl::OkStatus();
  }

  absl::Status Single(const FieldLayout& field, const JsonValue& json) {
    switch (field.type) {
      case FieldDescriptor::TYPE_MESSAGE: {
        const wire::Submessage message(out_, field.number);
        return Message(field, json);
      }
      case FieldDescriptor::TYPE_STRING:
        if (!IsString(json)) break;
        wire::AddBytes(out_, field.number, StringOf(json));
        return absl::OkStatus();
      case FieldDescriptor::TYPE_BYTES:
        if (const std::optional<std::string> bytes = ToBytes(json)) {
          wire::AddBytes(out_, field.number, *bytes);
          return absl::OkStatus();
        }
        break;
      case FieldDescriptor::TYPE_DOUBLE:
        if (const std::optional<double> number = ToDouble(json)) {
          wire::AddDouble(out_, field.number, *number);
          return absl::OkStatus();
        }
        break;
      default:  // Google's messages have no other types than these and varints.
        if (const std::optional<int64_t> number = ToVarint(field, json)) {
          wire::AddInteger(out_, field.number, *number);
          return absl::OkStatus();
        }
    }
    return BadValue(field);
  }

  ByteWriter out_;
  int depth_ = 0;
};

}  // namespace

absl::Status FieldToWire(const FieldLayout& field, const JsonValue& json, std::string& out) {
  constexpr size_t kUsualBytes = 128;
  return WireBuilder(out, kUsualBytes).Message(field, json);
}

// Protobuf checks that strings are UTF-8 when it parses the result.
absl::StatusOr<std::string> JsonToWire(const Descriptor& type, std::string& json) {
  std::string message;
  if (json.empty()) return message;
  RETURN_IF_ERROR(ReadObject(json, [&](const JsonValue& object) {
    return WireBuilder(message, json.size()).Fields(MessageLayout::Of(type), object);
  }));
  return message;
}

}  // namespace dowser::datastore

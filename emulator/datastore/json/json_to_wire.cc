#include <rapidjson/document.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "base/bounded_json.h"
#include "base/byte_writer.h"
#include "base/status_macros.h"
#include "base/views.h"
#include "emulator/datastore/json/json_mapping.h"
#include "emulator/datastore/json/message_layout.h"
#include "emulator/datastore/limits.h"
#include "emulator/datastore/timestamps.h"
#include "emulator/datastore/wire.h"
#include "google/protobuf/util/time_util.h"

namespace dowser::datastore {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using JsonValue = rapidjson::Value;

std::string_view StringOf(const JsonValue& json) {
  return {json.GetString(), json.GetStringLength()};
}

bool AddNumberAsText(std::string_view text, rapidjson::Document& document) {
  return document.String(text.data(), text.size(), /*copy=*/false);
}

// Numbers and strings both point into the text, where only a string follows a quote.
bool IsString(const JsonValue& json) { return json.IsString() && json.GetString()[-1] == '"'; }

absl::Status BadValue(const FieldLayout& field) {
  return absl::InvalidArgumentError(absl::StrFormat("Invalid value for \"%s\".", field.json_name));
}

std::string SignificantDigits(std::string_view number) {
  std::string digits(number.substr(0, number.find_first_of("eE")));
  std::erase_if(digits, [](char c) { return !absl::ascii_isdigit(c); });
  digits.erase(digits.find_last_not_of('0') + 1);
  return digits.erase(0, digits.find_first_not_of('0'));
}

std::optional<double> ToDouble(const JsonValue& json) {
  double number = 0;
  if (!json.IsString() || !absl::SimpleAtod(Absl(StringOf(json)), &number)) return std::nullopt;
  if (std::isinf(number) && !StringOf(json).ends_with("Infinity")) return std::nullopt;
  // Abseil also reads hexadecimal.
  return StringOf(json).find_first_of("xX") == std::string_view::npos ? std::optional(number)
                                                                      : std::nullopt;
}

std::optional<int64_t> ToInteger(const JsonValue& json) {
  int64_t integer = 0;
  if (json.IsString() && absl::SimpleAtoi(Absl(StringOf(json)), &integer)) return integer;
  // Such as 1e3, as long as it has the very digits that were written.
  const std::optional<double> real = ToDouble(json);
  if (!real || *real != std::trunc(*real) || std::abs(*real) >= 0x1p53) return std::nullopt;
  integer = static_cast<int64_t>(*real);
  return SignificantDigits(StringOf(json)) == SignificantDigits(std::to_string(integer))
             ? std::optional(integer)
             : std::nullopt;
}

std::optional<int64_t> ToVarint(const FieldLayout& field, const JsonValue& json) {
  if (field.type == FieldDescriptor::TYPE_BOOL) {
    return json.IsBool() ? std::optional<int64_t>(json.GetBool()) : std::nullopt;
  }
  if (json.IsNull() && field.is_null_value) return 0;
  if (field.type == FieldDescriptor::TYPE_ENUM && json.IsString()) {
    const auto* named = field.descriptor->enum_type()->FindValueByName(std::string(StringOf(json)));
    if (named != nullptr) return named->number();
  }
  const std::optional<int64_t> integer = ToInteger(json);
  const bool wide = field.type == FieldDescriptor::TYPE_INT64;
  return integer && (wide || *integer == static_cast<int32_t>(*integer)) ? integer : std::nullopt;
}

class WireBuilder {
 public:
  WireBuilder(std::string& out, size_t expected_size) : out_(out, expected_size) {}

  absl::Status Fields(const MessageLayout& type, const JsonValue& object) {
    if (++depth_ > limits::kMessageNesting)
      return absl::InvalidArgumentError("It nests too deeply.");
    uint64_t oneofs_set = 0;
    for (const auto& member : object.GetObject()) {
      const FieldLayout* field = type.FieldNamed(StringOf(member.name));
      if (field == nullptr) {
        return absl::InvalidArgumentError(absl::StrFormat(
            "Unknown name \"%s\" in %s.", StringOf(member.name), type.descriptor->name()));
      }
      if (member.value.IsNull() && !field->is_null_value) continue;
      if ((oneofs_set & field->oneof_bit) != 0) {
        return absl::InvalidArgumentError(absl::StrFormat(
            "More than one %s is set.", field->descriptor->containing_oneof()->name()));
      }
      oneofs_set |= field->oneof_bit;
      RETURN_IF_ERROR(field->is_repeated ? Collection(*field, member.value)
                                         : Single(*field, member.value));
    }
    --depth_;
    return absl::OkStatus();
  }

 private:
  absl::Status Collection(const FieldLayout& field, const JsonValue& json) {
    if (field.is_map ? !json.IsObject() : !json.IsArray()) return BadValue(field);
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
      case FieldDescriptor::TYPE_MESSAGE:
        return Message(field, json);
      case FieldDescriptor::TYPE_STRING:
        if (!IsString(json)) break;
        wire::AddBytes(out_, field.number, StringOf(json));
        return absl::OkStatus();
      case FieldDescriptor::TYPE_BYTES:
        if (std::string bytes;
            IsString(json) && (absl::Base64Unescape(Absl(StringOf(json)), &bytes) ||
                               absl::WebSafeBase64Unescape(Absl(StringOf(json)), &bytes))) {
          wire::AddBytes(out_, field.number, bytes);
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

  absl::Status Message(const FieldLayout& field, const JsonValue& json) {
    const MessageLayout& type = *field.message;
    const wire::Submessage message(out_, field.number);
    if (type.is_wrapper && !json.IsObject()) {
      return Single(type.fields[0], json).ok() ? absl::OkStatus() : BadValue(field);
    }
    if (type.is_timestamp && json.IsString()) {
      google::protobuf::Timestamp time;
      const std::string text(StringOf(json));
      if (text.find('\0') != std::string::npos ||
          !google::protobuf::util::TimeUtil::FromString(text, &time))
        return BadValue(field);
      AddTimestampFields(out_, time.seconds(), time.nanos());
      return absl::OkStatus();
    }
    return json.IsObject() ? Fields(type, json) : BadValue(field);
  }

  ByteWriter out_;
  int depth_ = 0;
};

}  // namespace

absl::StatusOr<std::string> JsonToWire(const Descriptor& type, std::string& json) {
  std::string message;
  if (json.empty()) return message;
  if (json.find('\0') != std::string::npos)
    return absl::InvalidArgumentError("It holds a zero byte.");

  alignas(8) std::array<char, 16 << 10> first_block;
  rapidjson::MemoryPoolAllocator<> pool(first_block.data(), first_block.size());
  BoundedDocument<AddNumberAsText> document(&pool);
  rapidjson::InsituStringStream stream(json.data());
  // Protobuf checks that strings are UTF-8 when it parses the result.
  if (const std::optional<JsonError> error = document.Read<rapidjson::kParseInsituFlag>(stream)) {
    return absl::InvalidArgumentError(
        absl::StrFormat("At byte %d: %s", error->offset, error->cause));
  }
  if (!document.IsObject()) return absl::InvalidArgumentError("It is not a JSON object.");
  RETURN_IF_ERROR(WireBuilder(message, json.size()).Fields(MessageLayout::Of(type), document));
  return message;
}

}  // namespace dowser::datastore

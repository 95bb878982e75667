#include "emulator/datastore/json/json_fields.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "base/bounded_json.h"
#include "base/views.h"

namespace dowser::datastore {
namespace {

using google::protobuf::FieldDescriptor;

bool AddNumberAsText(std::string_view text, rapidjson::Document& document) {
  return document.String(text.data(), text.size(), /*copy=*/false);
}

std::string SignificantDigits(std::string_view number) {
  std::string digits(number.substr(0, number.find_first_of("eE")));
  std::erase_if(digits, [](char c) { return !absl::ascii_isdigit(c); });
  digits.erase(digits.find_last_not_of('0') + 1);
  return digits.erase(0, digits.find_first_not_of('0'));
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

}  // namespace

absl::Status ReadObject(std::string& json, absl::FunctionRef<absl::Status(const JsonValue&)> read) {
  alignas(8) std::array<char, 16 << 10> first_block;
  rapidjson::MemoryPoolAllocator<> pool(first_block.data(), first_block.size());
  BoundedDocument<AddNumberAsText> document(&pool);
  rapidjson::InsituStringStream stream(json.data());
  const std::optional<JsonError> error = document.Read<rapidjson::kParseInsituFlag>(stream);
  // RapidJSON takes that for the end.
  if (stream.Tell() < json.size() && stream.Peek() == '\0')
    return absl::InvalidArgumentError("It holds a zero byte.");
  if (error) {
    return absl::InvalidArgumentError(
        absl::StrFormat("At byte %d: %s", error->offset, error->cause));
  }
  if (!document.IsObject()) return absl::InvalidArgumentError("It is not a JSON object.");
  return read(document);
}

std::optional<double> ToDouble(const JsonValue& json) {
  double number = 0;
  if (!json.IsString() || !absl::SimpleAtod(Absl(StringOf(json)), &number)) return std::nullopt;
  if (std::isinf(number) && !StringOf(json).ends_with("Infinity")) return std::nullopt;
  // Abseil also reads hexadecimal.
  const auto is_x = [](char c) { return c == 'x' || c == 'X'; };
  return std::ranges::none_of(StringOf(json), is_x) ? std::optional(number) : std::nullopt;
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

std::optional<std::string> ToBytes(const JsonValue& json) {
  if (!IsString(json)) return std::nullopt;
  std::string bytes;
  const absl::string_view text = Absl(StringOf(json));
  if (absl::Base64Unescape(text, &bytes) || absl::WebSafeBase64Unescape(text, &bytes)) return bytes;
  return std::nullopt;
}

absl::Status BadValue(const FieldLayout& field) {
  return absl::InvalidArgumentError(absl::StrFormat("Invalid value for \"%s\".", field.json_name));
}

absl::Status UnknownField(const MessageLayout& type, std::string_view name) {
  return absl::InvalidArgumentError(
      absl::StrFormat("Unknown name \"%s\" in %s.", name, type.descriptor->name()));
}

absl::Status SecondOfOneof(const FieldLayout& field) {
  return absl::InvalidArgumentError(
      absl::StrFormat("More than one %s is set.", field.descriptor->containing_oneof()->name()));
}

}  // namespace dowser::datastore

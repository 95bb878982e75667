#include "emulator/dynamodb/wire/json_writer.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "base/views.h"

namespace dowser::dynamodb {

JsonWriter& JsonWriter::String(std::string_view text) {
  Raw("\"");
  return (NeedsEscapes(text) ? PutEscaped(text) : Put(text)).Put("\"");
}

JsonWriter& JsonWriter::Integer(int64_t number) { return Raw(std::to_string(number)); }

JsonWriter& JsonWriter::Number(double number) {
  std::array<char, 32> text;
  return Raw({text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr});
}

JsonWriter& JsonWriter::Time(absl::Time time) {
  const int64_t millis = absl::ToUnixMillis(time);
  return Raw(absl::StrFormat("%d.%03d", millis / 1000, millis % 1000));
}

JsonWriter& JsonWriter::PutEscaped(std::string_view text) {
  size_t copied = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<uint8_t>(text[at]);
    const bool surrogate = byte == 0xED && at + 2 < text.size() && (text[at + 1] & 0x20) != 0;
    if (byte >= ' ' && byte != '"' && byte != '\\' && !surrogate) continue;
    Put(text.substr(copied, at - copied));
    if (surrogate) {
      Put(absl::StrFormat("\\ud%03x", (text[at + 1] & 0x3F) << 6 | (text[at + 2] & 0x3F)));
      at += 2;
    } else if (byte == '\n') {
      Put("\\n");
    } else if (byte < ' ') {
      Put(absl::StrFormat("\\u%04x", byte));
    } else {
      Put("\\").Put(text.substr(at, 1));
    }
    copied = at + 1;
  }
  return Put(text.substr(copied));
}

// What stands between the quotes of a string, number or binary.
inline JsonWriter& JsonWriter::PutScalar(Value value) {
  if (value.needs_escapes()) return PutEscaped(value.payload());
  if (value.type() == Type::kBinary) return Put(absl::Base64Escape(Absl(value.payload())));
  return Put(value.payload());
}

JsonWriter& JsonWriter::Item(Value item) {
  BeginObject();
  for (const Attribute attribute : item.attributes()) {
    Raw("\"").PutScalar(attribute.label).Put("\":").TypedValue(attribute.value);
  }
  return EndObject();
}

JsonWriter& JsonWriter::TypedValue(Value value) {
  switch (value.type()) {
    case Type::kString:
      return Raw(R"({"S":")").PutScalar(value).Put("\"}");
    case Type::kNumber:
      return Raw(R"({"N":")").PutScalar(value).Put("\"}");
    case Type::kBinary:
      return Raw(R"({"B":")").PutScalar(value).Put("\"}");
    case Type::kBool:
      return value.payload()[0] != 0 ? Raw(R"({"BOOL":true})") : Raw(R"({"BOOL":false})");
    case Type::kNull:
      return Raw(R"({"NULL":true})");
    case Type::kMap:
      return Raw(R"({"M":)").Item(value).EndObject();
    case Type::kList:
      Raw(R"({"L":[)");
      for (const Value element : value.elements()) TypedValue(element);
      return Put("]}");
    default:
      BeginObject().Key(TypeName(value.type())).BeginList();
      for (const Value member : value.elements()) Raw("\"").PutScalar(member).Put("\"");
      return Put("]}");
  }
}

}  // namespace dowser::dynamodb

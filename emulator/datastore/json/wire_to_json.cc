#include <rapidjson/writer.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <memory>

#include "absl/strings/escaping.h"
#include "base/byte_writer.h"
#include "base/views.h"
#include "emulator/datastore/json/json_mapping.h"
#include "emulator/datastore/json/message_layout.h"
#include "emulator/datastore/wire.h"
#include "google/protobuf/message.h"
#include "google/protobuf/util/json_util.h"

namespace dowser::datastore {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using wire::Reader;

struct RapidJsonOutput {
  using Ch = char;
  void Put(char byte) { out.push_back(byte); }
  void Flush() {}

  ByteWriter& out;
};

class JsonBuilder {
 public:
  JsonBuilder(std::string& out, size_t expected_size) : out_(out, expected_size) {}

  void Message(const MessageLayout& type, std::string_view message) {
    if (!type.is_well_known) return Object(type, message);
    if (type.is_timestamp) return Timestamp(message);
    ByLibrary(*type.descriptor, message);
  }

 private:
  [[gnu::flatten]] void Object(const MessageLayout& type, std::string_view message) {
    out_.push_back('{');
    const FieldLayout* previous = nullptr;
    for (Reader fields(message); fields.next();) {
      const FieldLayout* field = &type.FieldNumbered(fields.tag());
      if (previous != nullptr && field != previous) CloseField(*previous);
      if (previous != nullptr) out_.push_back(',');
      if (field != previous) out_.append(field->opening);
      if (field->is_map) {
        MapEntry(*field->message, fields.get_text());
      } else {
        Value(*field, fields);
      }
      previous = field;
    }
    if (previous != nullptr) CloseField(*previous);
    out_.push_back('}');
  }

  void CloseField(const FieldLayout& field) {
    if (field.is_repeated) out_.push_back(field.is_map ? '}' : ']');
  }

  void MapEntry(const MessageLayout& type, std::string_view entry) {
    Reader fields(entry);
    fields.next();
    Value(type.fields[0], fields);
    out_.push_back(':');
    fields.next();
    Value(type.fields[1], fields);
  }

  [[gnu::noinline]] void Value(const FieldLayout& field, Reader& fields) {
    switch (field.type) {
      case FieldDescriptor::TYPE_MESSAGE:
        return Message(*field.message, fields.get_text());
      case FieldDescriptor::TYPE_STRING:
        return String(fields.get_text());
      case FieldDescriptor::TYPE_BYTES:
        return Quoted(absl::Base64Escape(Absl(fields.get_text())));
      case FieldDescriptor::TYPE_BOOL:
        out_.append(fields.get_bool() ? "true" : "false");
        return;
      case FieldDescriptor::TYPE_DOUBLE:
        return Real(fields.get_double());
      case FieldDescriptor::TYPE_INT64:
        out_.push_back('"');
        Number(fields.get_int64());
        return out_.push_back('"');
      case FieldDescriptor::TYPE_ENUM:
        return Enum(field, fields.get_enum());
      default:  // Google's messages have no other type than these and int32.
        return Number(fields.get_int32());
    }
  }

  void Enum(const FieldLayout& field, int number) {
    if (field.is_null_value) {
      out_.append("null");
    } else if (const auto* named = field.descriptor->enum_type()->FindValueByNumber(number)) {
      Quoted(named->name());
    } else {
      Number(number);
    }
  }

  void Real(double number) {
    if (std::isnan(number)) return Quoted("NaN");
    if (std::isinf(number)) return Quoted(number > 0 ? "Infinity" : "-Infinity");
    Number(number);
    if (number == 0 && std::signbit(number))
      out_.append(".0");  // Parsers read "-0" as the integer.
  }

  void Number(auto number) {
    std::array<char, 32> text;
    out_.append({text.data(), std::to_chars(text.begin(), text.end(), number).ptr});
  }

  void String(std::string_view text) {
    const auto is_special = [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; };
    if (std::ranges::none_of(text, is_special)) return Quoted(text);
    RapidJsonOutput output{out_};
    rapidjson::Writer(output).String(text.data(), text.size());
  }

  void Quoted(std::string_view safe) {
    out_.push_back('"');
    out_.append(safe);
    out_.push_back('"');
  }

  // Every entity has two, and formatting by pattern would take as long as all its properties.
  void Timestamp(std::string_view message) {
    std::array<int64_t, 2> parts{};
    for (Reader fields(message); fields.next();)
      parts[fields.tag() == 1 ? 0 : 1] = fields.get_int64();
    const std::chrono::sys_seconds time{std::chrono::seconds(parts[0])};
    const auto midnight = std::chrono::floor<std::chrono::days>(time);
    const std::chrono::year_month_day date(midnight);
    const std::chrono::hh_mm_ss clock(time - midnight);

    char text[] = "0000-00-00T00:00:00.000000000Z";
    const auto put = [&text](size_t end, uint32_t number) {
      for (; number != 0; number /= 10) text[--end] = static_cast<char>('0' + number % 10);
    };
    put(4, static_cast<int>(date.year()));
    put(7, static_cast<unsigned>(date.month()));
    put(10, static_cast<unsigned>(date.day()));
    put(13, clock.hours().count());
    put(16, clock.minutes().count());
    put(19, clock.seconds().count());
    put(29, parts[1]);
    const size_t end = parts[1] == 0               ? 19
                       : parts[1] % 1'000'000 == 0 ? 23
                       : parts[1] % 1000 == 0      ? 26
                                                   : 29;
    text[end] = 'Z';
    Quoted({text, end + 1});
  }

  void ByLibrary(const Descriptor& type, std::string_view message) {
    const std::unique_ptr<google::protobuf::Message> parsed(
        google::protobuf::MessageFactory::generated_factory()->GetPrototype(&type)->New());
    std::string json;
    if (parsed->ParseFromArray(message.data(), message.size()))
      std::ignore = google::protobuf::util::MessageToJsonString(*parsed, &json);
    out_.append(json);
  }

  ByteWriter out_;
};

}  // namespace

std::string WireToJson(const Descriptor& type, std::string_view message) {
  std::string json;
  JsonBuilder(json, 3 * message.size() + 64).Message(MessageLayout::Of(type), message);
  return json;
}

}  // namespace dowser::datastore

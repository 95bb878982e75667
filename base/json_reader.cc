#include "base/json_reader.h"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/numbers.h"
#include "base/bounded_json.h"
#include "base/text.h"
#include "base/views.h"

namespace dowser {
namespace {

bool AddFileNumber(std::string_view text, rapidjson::Document& document) {
  if (int64_t whole = 0; absl::SimpleAtoi(Absl(text), &whole)) return document.Int64(whole);
  double real = 0;
  return absl::SimpleAtod(Absl(text), &real) && std::isfinite(real) && document.Double(real);
}

const rapidjson::Value& EmptyJsonArray() {
  static const rapidjson::Value kEmpty(rapidjson::kArrayType);
  return kEmpty;
}

}  // namespace

absl::Status ParseJson(std::string_view file, int first_line, std::string_view text,
                       rapidjson::Document& json) {
  BoundedDocument<AddFileNumber, limits::kDocumentNesting> document;
  rapidjson::MemoryStream stream(text.data(), text.size());
  const std::optional<JsonError> error =
      document.Read<rapidjson::kParseValidateEncodingFlag>(stream);
  json.Swap(document);
  if (!error) return absl::OkStatus();
  return ErrorAt(file, first_line + std::ranges::count(text.substr(0, error->offset), '\n'),
                 std::string(error->past_limit ? "" : "not JSON: ").append(error->cause));
}

std::string CompactJson(const rapidjson::Value& value) {
  rapidjson::StringBuffer buffer;
  rapidjson::Writer writer(buffer);
  value.Accept(writer);
  return {buffer.GetString(), buffer.GetSize()};
}

const rapidjson::Value* JsonReader::Member(const rapidjson::Value& object, const char* name,
                                           TypeTest test) {
  if (object.IsObject()) {
    const auto found = object.FindMember(name);
    if (found == object.MemberEnd()) return nullptr;
    if ((found->value.*test)()) return &found->value;
  }
  Fail();
  return nullptr;
}

std::string JsonReader::String(const rapidjson::Value& value) {
  if (value.IsString()) return {value.GetString(), value.GetStringLength()};
  Fail();
  return "";
}

std::string JsonReader::String(const rapidjson::Value& object, const char* name) {
  const rapidjson::Value* value = Member(object, name, &rapidjson::Value::IsString);
  return value == nullptr ? "" : String(*value);
}

int JsonReader::Integer(const rapidjson::Value& object, const char* name) {
  const rapidjson::Value* value = Member(object, name, &rapidjson::Value::IsInt);
  return value == nullptr ? 0 : value->GetInt();
}

bool JsonReader::Boolean(const rapidjson::Value& object, const char* name) {
  const rapidjson::Value* value = Member(object, name, &rapidjson::Value::IsBool);
  return value != nullptr && value->GetBool();
}

const rapidjson::Value& JsonReader::Object(const rapidjson::Value& object, const char* name) {
  static const rapidjson::Value kEmpty(rapidjson::kObjectType);
  const rapidjson::Value* value = Member(object, name, &rapidjson::Value::IsObject);
  return value == nullptr ? kEmpty : *value;
}

rapidjson::Value::ConstArray JsonReader::Array(const rapidjson::Value& value) {
  if (value.IsArray()) return value.GetArray();
  Fail();
  return EmptyJsonArray().GetArray();
}

rapidjson::Value::ConstArray JsonReader::Array(const rapidjson::Value& object, const char* name) {
  const rapidjson::Value* value = Member(object, name, &rapidjson::Value::IsArray);
  return (value == nullptr ? EmptyJsonArray() : *value).GetArray();
}

std::vector<std::string> JsonReader::Strings(const rapidjson::Value& object, const char* name) {
  std::vector<std::string> strings;
  for (const rapidjson::Value& element : Array(object, name)) strings.push_back(String(element));
  return strings;
}

}  // namespace dowser

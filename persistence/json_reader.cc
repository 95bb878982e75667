#include "persistence/json_reader.h"

#include <rapidjson/error/en.h>

#include <algorithm>

#include "suggest/text.h"

namespace dowser::persistence {
namespace {

constexpr int kMaxJsonFileDepth = 64;

bool IsShallow(const rapidjson::Value& value, int levels) {
  const auto shallow = [&](const rapidjson::Value& part) {
    return levels > 0 && IsShallow(part, levels - 1);
  };
  if (value.IsArray()) return std::all_of(value.Begin(), value.End(), shallow);
  if (value.IsObject()) {
    for (const auto& member : value.GetObject()) {
      if (!shallow(member.value)) return false;
    }
  }
  return true;
}

const rapidjson::Value& EmptyJsonArray() {
  static const rapidjson::Value kEmpty(rapidjson::kArrayType);
  return kEmpty;
}

}  // namespace

absl::Status ParseJson(std::string_view file, int first_line, std::string_view text,
                       rapidjson::Document& json) {
  json.Parse<rapidjson::kParseIterativeFlag | rapidjson::kParseValidateEncodingFlag>(text.data(),
                                                                                     text.size());
  if (json.HasParseError()) {
    const int line = first_line + std::ranges::count(text.substr(0, json.GetErrorOffset()), '\n');
    return ErrorAt(file, line,
                   std::string("not JSON: ") + rapidjson::GetParseError_En(json.GetParseError()));
  }
  if (!IsShallow(json, kMaxJsonFileDepth)) return ErrorAt(file, first_line, "nested too deeply");
  return absl::OkStatus();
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

}  // namespace dowser::persistence

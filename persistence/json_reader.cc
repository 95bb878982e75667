#include "persistence/json_reader.h"

#include <rapidjson/error/en.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/numbers.h"
#include "emulator/shallow_json.h"
#include "suggest/text.h"

namespace dowser::persistence {
namespace {

constexpr int kMaxJsonFileDepth = 64;

struct FileDocument : ShallowDocument<rapidjson::Document, kMaxJsonFileDepth> {
  // RapidJSON 1.1 crashes on some exponents, so it is not left to convert numbers.
  bool RawNumber(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    if (int64_t whole = 0; absl::SimpleAtoi({text, length}, &whole)) return Int64(whole);
    double real = 0;
    return absl::SimpleAtod({text, length}, &real) && std::isfinite(real) && Double(real);
  }
};

const rapidjson::Value& EmptyJsonArray() {
  static const rapidjson::Value kEmpty(rapidjson::kArrayType);
  return kEmpty;
}

}  // namespace

absl::Status ParseJson(std::string_view file, int first_line, std::string_view text,
                       rapidjson::Document& json) {
  FileDocument document;
  rapidjson::Reader reader;
  rapidjson::MemoryStream stream(text.data(), text.size());
  auto parse = [&](const auto& /*document*/) {
    constexpr unsigned kFlags = rapidjson::kParseIterativeFlag |
                                rapidjson::kParseValidateEncodingFlag |
                                rapidjson::kParseNumbersAsStringsFlag;
    return !reader.Parse<kFlags>(stream, document).IsError();
  };
  document.Populate(parse);
  json.Swap(document);
  if (!reader.HasParseError()) return absl::OkStatus();
  const int line = first_line + std::ranges::count(text.substr(0, reader.GetErrorOffset()), '\n');
  if (document.too_deep()) return ErrorAt(file, line, "nested too deeply");
  return ErrorAt(
      file, line,
      std::string("not JSON: ") + rapidjson::GetParseError_En(reader.GetParseErrorCode()));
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

}  // namespace dowser::persistence

#include "tests/emulator/dynamodb/session.h"

#include <rapidjson/document.h>
#include <rapidjson/pointer.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <set>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/views.h"

namespace dowser::dynamodb {
namespace {

const rapidjson::Value* PartOf(const rapidjson::Value& json, std::string_view pointer) {
  return rapidjson::Pointer(std::string(pointer)).Get(json);
}

std::string Shown(const rapidjson::Value* value) {
  if (value == nullptr) return "";
  if (value->IsString()) return {value->GetString(), value->GetStringLength()};
  rapidjson::StringBuffer text;
  rapidjson::Writer<rapidjson::StringBuffer> writer(text);
  value->Accept(writer);
  return absl::StrReplaceAll(text.GetString(), {{"\"", "'"}, {"'", "`"}});
}

std::string KeySchemaJson(std::string_view key, std::set<std::string>& definitions) {
  std::vector<std::string> elements;
  const char* role = "HASH";
  for (const absl::string_view part : absl::StrSplit(Absl(key), '/')) {
    for (const absl::string_view attribute : absl::StrSplit(part, ',')) {
      const std::pair<std::string, std::string> typed = absl::StrSplit(attribute, ':');
      definitions.insert(absl::StrFormat("{'AttributeName':'%s','AttributeType':'%s'}", typed.first,
                                         typed.second));
      elements.push_back(
          absl::StrFormat("{'AttributeName':'%s','KeyType':'%s'}", typed.first, role));
    }
    role = "RANGE";
  }
  return "'KeySchema':[" + absl::StrJoin(elements, ",") + "]";
}

}  // namespace

std::string Reply::operator[](std::string_view pointer) const {
  rapidjson::Document json;
  EXPECT_FALSE(json.Parse(json_).HasParseError()) << json_;
  return Shown(PartOf(json, pointer));
}

std::vector<std::string> Reply::Each(std::string_view list, std::string_view pointer) const {
  rapidjson::Document json;
  const rapidjson::Value* elements = PartOf(json.Parse(json_), list);
  if (elements == nullptr) return {"no list in " + json_};
  std::vector<std::string> parts;
  for (const auto& element : elements->GetArray()) parts.push_back(Shown(PartOf(element, pointer)));
  return parts;
}

std::string Reply::error() const {
  if (status_ == 200) return "";
  const std::string type = (*this)["/__type"];
  return type.substr(type.find('#') + 1) + ": " + (*this)["/message"] + (*this)["/Message"];
}

Reply Session::Call(std::string_view operation, std::string_view members) {
  const Service::Answer answer =
      Send(operation, "{" + absl::StrReplaceAll(Absl(members), {{"'", "\""}, {"`", "'"}}) + "}");
  return {answer.status, answer.body};
}

Service::Answer Session::Send(std::string_view operation, std::string body) {
  Service::Answer answer;
  const Pending parked =
      service_.Handle({.host = "localhost:1"}, absl::StrFormat("DynamoDB_20120810.%s", operation),
                      body, [&answer](Service::Answer given) { answer = std::move(given); });
  EXPECT_EQ(parked, nullptr);
  return answer;
}

Reply Session::Do(std::string_view operation, std::string_view members) {
  Reply reply = Call(operation, members);
  EXPECT_EQ(reply.error(), "") << operation << " " << members.substr(0, 500);
  return reply;
}

void Session::MakeTable(std::string_view key, const std::vector<std::string>& indexes,
                        std::string_view more) {
  std::set<std::string> definitions;
  std::string members = KeySchemaJson(key, definitions);
  std::vector<std::string> locals;
  std::vector<std::string> globals;
  for (const std::string& index : indexes) {
    const std::vector<std::string> words = absl::StrSplit(index, ' ');
    const bool includes = words[2] != "ALL" && words[2] != "KEYS_ONLY";
    (index.starts_with("local") ? locals : globals)
        .push_back(absl::StrFormat("{'IndexName':'%s',%s,'Projection':{'ProjectionType':'%s'%s}}",
                                   words[0], KeySchemaJson(words[1], definitions),
                                   includes ? "INCLUDE" : words[2],
                                   includes ? ",'NonKeyAttributes':['" + words[2] + "']" : ""));
  }
  if (!locals.empty()) members += ",'LocalSecondaryIndexes':[" + absl::StrJoin(locals, ",") + "]";
  if (!globals.empty())
    members += ",'GlobalSecondaryIndexes':[" + absl::StrJoin(globals, ",") + "]";
  Do("CreateTable", absl::StrFormat("'TableName':'things','BillingMode':'PAY_PER_REQUEST',%s,"
                                    "'AttributeDefinitions':[%s]%s",
                                    members, absl::StrJoin(definitions, ","), more));
}

Reply Session::On(std::string_view operation, std::string_view members) {
  return Call(operation,
              absl::StrFormat("'TableName':'things'%s%s", members.empty() ? "" : ",", members));
}

void Session::Put(std::string_view attributes) {
  Do("PutItem", absl::StrFormat("'TableName':'things','Item':{%s}", attributes));
}

Reply Session::Statement(std::string_view text, std::string_view more) {
  return Call("ExecuteStatement", absl::StrFormat("'Statement':'%s'%s", text, more));
}

std::string Values(std::string_view v, std::string_view w) {
  return absl::StrFormat(",'ExpressionAttributeValues':{':v':%s%s%s}", v,
                         w.empty() ? "" : ",':w':", w);
}

std::string Filler(size_t bytes) { return "{'S':'" + std::string(bytes, 'x') + "'}"; }

}  // namespace dowser::dynamodb

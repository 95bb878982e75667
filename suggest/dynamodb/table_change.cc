#include "suggest/dynamodb/table_change.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace dowser::dynamodb {
namespace {

JsonText CreationJson(const TableChange& change, const IndexDefinition& index) {
  const auto element = [&](const KeyAttribute& key) {
    return JsonText::Object({{"AttributeName", key.name}, {"KeyType", KeyTypeOf(index.key, key)}});
  };
  JsonText::Members projection = {{"ProjectionType", ProjectionName(index.projection)}};
  if (!index.included.empty()) {
    projection.emplace_back("NonKeyAttributes", JsonText::Array(index.included));
  }
  JsonText::Members members = {{"IndexName", index.name},
                               {"KeySchema", JsonText::Array(index.key.attributes, element)},
                               {"Projection", JsonText::Object(projection)}};
  if (!change.table.on_demand) {
    members.emplace_back("ProvisionedThroughput",
                         JsonText::Object({{"ReadCapacityUnits", change.setting.read_capacity},
                                           {"WriteCapacityUnits", change.setting.write_capacity}}));
  }
  return JsonText::Object(members);
}

std::string KeyPartText(std::span<const KeyAttribute> part) {
  const auto append = [](std::string* out, const KeyAttribute& key) { *out += key.name; };
  const std::string names = absl::StrJoin(part, ", ", append);
  return part.size() == 1 ? names : absl::StrCat("(", names, ")");
}

}  // namespace

const char* KeyTypeOf(const KeySchema& key, const KeyAttribute& attribute) {
  return &attribute < key.attributes.data() + key.partition_count ? "HASH" : "RANGE";
}

std::vector<JsonText> UpdateTableRequests(const TableChange& change) {
  const auto updates = [](const char* action, const JsonText& index) {
    return JsonText::Array(std::vector{JsonText::Object({{action, index}})});
  };
  const auto definition = [](const KeyAttribute& key) {
    return JsonText::Object(
        {{"AttributeName", key.name}, {"AttributeType", std::string(1, key.type)}});
  };
  std::vector<JsonText> requests;
  for (const IndexDefinition& index : change.create) {
    requests.push_back(JsonText::Object(
        {{"TableName", change.table.name},
         {"AttributeDefinitions", JsonText::Array(index.key.attributes, definition)},
         {"GlobalSecondaryIndexUpdates", updates("Create", CreationJson(change, index))}}));
  }
  for (const std::string& name : change.remove) {
    requests.push_back(
        JsonText::Object({{"TableName", change.table.name},
                          {"GlobalSecondaryIndexUpdates",
                           updates("Delete", JsonText::Object({{"IndexName", name}}))}}));
  }
  return requests;
}

JsonText ToUpdateTable(std::span<const TableChange> changes) {
  std::vector<JsonText> requests;
  for (const TableChange& change : changes) {
    std::ranges::move(UpdateTableRequests(change), std::back_inserter(requests));
  }
  return JsonText::Array(requests);
}

std::string Describe(const IndexDefinition& index) {
  std::string text = "partition key " + KeyPartText(index.key.partition());
  if (!index.key.sort().empty()) text += ", sort key " + KeyPartText(index.key.sort());
  return absl::StrCat(text, ", projection ", DescribeProjection(index));
}

std::string DescribeProjection(const IndexDefinition& index) {
  std::string type(ProjectionName(index.projection));
  if (index.included.empty()) return type;
  return absl::StrCat(type, " (", absl::StrJoin(index.included, ", "), ")");
}

std::string Identifier(std::string_view name, std::string_view filler) {
  std::string identifier;
  for (const char& c : name)
    identifier += absl::ascii_isalnum(c) ? std::string_view(&c, 1) : filler;
  return identifier;
}

}  // namespace dowser::dynamodb

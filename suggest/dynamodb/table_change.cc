#include "suggest/dynamodb/table_change.h"

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/text.h"

namespace dowser::dynamodb {
namespace {

using AttributeTypes = std::map<std::string, char>;

const char* KeyTypeOf(const KeySchema& key, const KeyAttribute& attribute) {
  return &attribute < key.attributes.data() + key.partition_count ? "HASH" : "RANGE";
}

void AddTypes(const KeySchema& key, AttributeTypes& types) {
  for (const KeyAttribute& attribute : key.attributes) types[attribute.name] = attribute.type;
}

AttributeTypes TypesOf(const TableDefinition& table) {
  AttributeTypes types;
  AddTypes(table.key, types);
  for (const IndexDefinition& index : table.indexes) AddTypes(index.key, types);
  return types;
}

TableDefinition Changed(const TableChange& change) {
  TableDefinition table = change.table;
  std::erase_if(table.indexes, [&](const IndexDefinition& index) {
    return std::ranges::count(change.remove, index.name) > 0;
  });
  table.indexes.insert(table.indexes.end(), change.create.begin(), change.create.end());
  return table;
}

JsonText CreationJson(const TableDefinition& table, const IndexDefinition& index) {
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
  if (!table.on_demand) {
    members.emplace_back("ProvisionedThroughput",
                         JsonText::Object({{"ReadCapacityUnits", kPlaceholderThroughput},
                                           {"WriteCapacityUnits", kPlaceholderThroughput}}));
  }
  return JsonText::Object(members);
}

std::string Preamble(const TableChange& change) {
  std::string text = absl::StrFormat(
      "# The keys and indexes of %s: merge them into your own definition of the table.\n",
      Printable(change.table.name));
  if (!change.table.on_demand) text += "# All capacities are placeholders.\n";
  if (change.create.size() + change.remove.size() > 1) {
    text += "# Deploy one step at a time:\n";
  }
  for (const IndexDefinition& index : change.create) {
    absl::StrAppend(&text, "# - Add ", index.name,
                    ", and once it is active, move its reads to it.\n");
  }
  for (const std::string& name : change.remove) {
    absl::StrAppend(&text, "# - Remove ", Printable(name), ".\n");
  }
  return text;
}

// `name`, with a number after it if an earlier resource has it.
std::string ResourceName(const std::string& name, std::map<std::string, int>& uses) {
  const int use = ++uses[name];
  return use == 1 ? name : absl::StrCat(name, use);
}

std::string QuotedList(const std::vector<std::string>& names,
                       std::string (*quote)(std::string_view)) {
  const auto append = [&](std::string* out, const std::string& name) { *out += quote(name); };
  return absl::StrCat("[", absl::StrJoin(names, ", ", append), "]");
}

std::string KeyYaml(const KeySchema& key, bool provisioned) {
  std::string text = "KeySchema:\n";
  for (const KeyAttribute& attribute : key.attributes) {
    absl::StrAppendFormat(&text, "  - AttributeName: %s\n    KeyType: %s\n",
                          DoubleQuoted(attribute.name), KeyTypeOf(key, attribute));
  }
  if (!provisioned) return text;
  return absl::StrFormat(
      "%sProvisionedThroughput:\n  ReadCapacityUnits: %d\n  WriteCapacityUnits: %d\n", text,
      kPlaceholderThroughput, kPlaceholderThroughput);
}

std::string PropertiesYaml(const TableDefinition& table) {
  std::string text = absl::StrFormat("TableName: %s\nBillingMode: %s\nAttributeDefinitions:\n",
                                     DoubleQuoted(table.name),
                                     table.on_demand ? "PAY_PER_REQUEST" : "PROVISIONED");
  for (const auto& [name, type] : TypesOf(table)) {
    absl::StrAppendFormat(&text, "  - AttributeName: %s\n    AttributeType: \"%c\"\n",
                          DoubleQuoted(name), type);
  }
  text += KeyYaml(table.key, !table.on_demand);
  std::map<std::string, std::string> lists;
  for (const IndexDefinition& index : table.indexes) {
    std::string& list = lists[index.global ? "GlobalSecondaryIndexes" : "LocalSecondaryIndexes"];
    absl::StrAppendFormat(&list, "  - IndexName: %s\n%s    Projection:\n      ProjectionType: %s\n",
                          DoubleQuoted(index.name),
                          Indented(KeyYaml(index.key, index.global && !table.on_demand), "    "),
                          ProjectionName(index.projection));
    if (index.included.empty()) continue;
    absl::StrAppend(&list, "      NonKeyAttributes: ", QuotedList(index.included, DoubleQuoted),
                    "\n");
  }
  for (const auto& [label, list] : lists) absl::StrAppend(&text, label, ":\n", list);
  return text;
}

using Arguments = std::vector<std::pair<std::string, std::string>>;

// Aligned as `terraform fmt` does.
std::string ArgumentLines(const Arguments& arguments) {
  size_t width = 0;
  for (const auto& [name, value] : arguments) width = std::max(width, name.size());
  std::string text;
  for (const auto& [name, value] : arguments) {
    absl::StrAppendFormat(&text, "%-*s = %s\n", width, name, value);
  }
  return text;
}

std::string Block(std::string_view header, std::string_view body) {
  return absl::StrFormat("\n%s {\n%s}\n", header,
                         absl::StrReplaceAll(Indented(body, "  "), {{"  \n", "\n"}}));
}

void AddKeyArguments(const KeySchema& key, bool with_partition, Arguments& arguments) {
  if (with_partition) arguments.emplace_back("hash_key", HclString(key.attributes[0].name));
  if (!key.sort().empty()) arguments.emplace_back("range_key", HclString(key.sort()[0].name));
}

void AddCapacityArguments(const TableDefinition& table, Arguments& arguments) {
  if (table.on_demand) return;
  for (const char* name : {"read_capacity", "write_capacity"}) {
    arguments.emplace_back(name, absl::StrCat(kPlaceholderThroughput));
  }
}

std::string IndexBlock(const TableDefinition& table, const IndexDefinition& index) {
  Arguments arguments = {{"name", HclString(index.name)}};
  std::string key_blocks;
  if (index.key.partition_count == 1 && index.key.sort().size() <= 1) {
    AddKeyArguments(index.key, index.global, arguments);
  } else {
    for (const KeyAttribute& key : index.key.attributes) {
      key_blocks +=
          Block("key_schema", ArgumentLines({{"attribute_name", HclString(key.name)},
                                             {"key_type", HclString(KeyTypeOf(index.key, key))}}));
    }
  }
  arguments.emplace_back("projection_type", HclString(ProjectionName(index.projection)));
  if (!index.included.empty()) {
    arguments.emplace_back("non_key_attributes", QuotedList(index.included, HclString));
  }
  if (index.global) AddCapacityArguments(table, arguments);
  return Block(index.global ? "global_secondary_index" : "local_secondary_index",
               ArgumentLines(arguments) + key_blocks);
}

std::string ResourceBody(const TableDefinition& table) {
  Arguments arguments = {
      {"name", HclString(table.name)},
      {"billing_mode", HclString(table.on_demand ? "PAY_PER_REQUEST" : "PROVISIONED")}};
  AddKeyArguments(table.key, /*with_partition=*/true, arguments);
  AddCapacityArguments(table, arguments);
  std::string body = ArgumentLines(arguments);
  for (const auto& [name, type] : TypesOf(table)) {
    body += Block("attribute",
                  ArgumentLines({{"name", HclString(name)}, {"type", HclString({&type, 1})}}));
  }
  for (const IndexDefinition& index : table.indexes) body += IndexBlock(table, index);
  return body;
}

std::string KeyPartText(std::span<const KeyAttribute> part) {
  const auto append = [](std::string* out, const KeyAttribute& key) { *out += key.name; };
  const std::string names = absl::StrJoin(part, ", ", append);
  return part.size() == 1 ? names : absl::StrCat("(", names, ")");
}

}  // namespace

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
         {"GlobalSecondaryIndexUpdates", updates("Create", CreationJson(change.table, index))}}));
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

std::string ToCloudFormation(std::span<const TableChange> changes) {
  std::string text = changes.empty() ? "Resources: {}\n" : "Resources:\n";
  std::map<std::string, int> uses;
  for (const TableChange& change : changes) {
    std::string name = absl::StrFormat("%.200sTable", Identifier(change.table.name, ""));
    name[0] = absl::ascii_toupper(name[0]);
    absl::StrAppendFormat(&text, "%s  %s:\n    Type: AWS::DynamoDB::Table\n    Properties:\n%s",
                          Indented(Preamble(change), "  "), ResourceName(name, uses),
                          Indented(PropertiesYaml(Changed(change)), "      "));
  }
  return text;
}

std::string ToTerraform(std::span<const TableChange> changes) {
  std::string text;
  std::map<std::string, int> uses;
  for (const TableChange& change : changes) {
    const std::string name = ResourceName("table_" + Identifier(change.table.name, "_"), uses);
    const std::string header = absl::StrFormat(R"(resource "aws_dynamodb_table" "%s")", name);
    absl::StrAppend(&text, text.empty() ? "" : "\n", Preamble(change),
                    Block(header, ResourceBody(Changed(change))).substr(1));
  }
  return text;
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

#include "suggest/dynamodb/table_templates.h"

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

AttributeTypes KeyTypesOf(const TableDefinition& table) {
  AttributeTypes types;
  const auto add = [&](const KeySchema& key) {
    for (const KeyAttribute& attribute : key.attributes) types[attribute.name] = attribute.type;
  };
  add(table.key);
  for (const IndexDefinition& index : table.indexes) add(index.key);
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

// The attributes that are keys in `table`, but not in `other`.
AttributeTypes KeysOnlyIn(const TableDefinition& table, const TableDefinition& other) {
  AttributeTypes types = KeyTypesOf(table);
  for (const auto& [name, type] : KeyTypesOf(other)) types.erase(name);
  return types;
}

// As comments, which both languages write alike.
std::string StepsOf(const TableChange& change) {
  std::string text = absl::StrFormat(
      "# For the table that the tests call %s. Add the entries below to those that it has.\n",
      Printable(change.table.name));
  if (change.create.size() + change.remove.size() > 1) text += "# Deploy one step at a time:\n";
  for (const IndexDefinition& index : change.create) {
    absl::StrAppend(&text, "# - Add ", index.name,
                    ", and once it is active, move its reads to it.\n");
  }
  for (const std::string& name : change.remove) {
    absl::StrAppend(&text, "# - Remove ", Printable(name), ".\n");
  }
  // A definition that no key uses is refused.
  for (const auto& [name, type] : KeysOnlyIn(change.table, Changed(change))) {
    absl::StrAppend(&text, "#   Remove the definition of the attribute ", Printable(name),
                    " with the last index that uses it.\n");
  }
  if (!change.create.empty() && !change.table.on_demand) {
    absl::StrAppend(&text, "# Mind the capacity: ", kCapacityCaution, ".\n");
  }
  return text;
}

// `name`, with a number after it if an earlier resource has it.
std::string UniqueName(const std::string& name, std::map<std::string, int>& uses) {
  const int use = ++uses[name];
  return use == 1 ? name : absl::StrCat(name, use);
}

std::string QuotedList(const std::vector<std::string>& names,
                       std::string (*quote)(std::string_view)) {
  const auto append = [&](std::string* out, const std::string& name) { *out += quote(name); };
  return absl::StrCat("[", absl::StrJoin(names, ", ", append), "]");
}

std::string IndexYaml(const TableChange& change, const IndexDefinition& index) {
  std::string text = absl::StrFormat("- IndexName: %s\n  KeySchema:\n", DoubleQuoted(index.name));
  for (const KeyAttribute& attribute : index.key.attributes) {
    absl::StrAppendFormat(&text, "    - AttributeName: %s\n      KeyType: %s\n",
                          DoubleQuoted(attribute.name), KeyTypeOf(index.key, attribute));
  }
  absl::StrAppendFormat(&text, "  Projection:\n    ProjectionType: %s\n",
                        ProjectionName(index.projection));
  if (!index.included.empty()) {
    absl::StrAppend(&text, "    NonKeyAttributes: ", QuotedList(index.included, DoubleQuoted),
                    "\n");
  }
  if (!change.table.on_demand) {
    absl::StrAppendFormat(
        &text, "  ProvisionedThroughput:\n    ReadCapacityUnits: %d\n    WriteCapacityUnits: %d\n",
        change.setting.read_capacity, change.setting.write_capacity);
  }
  return text;
}

std::string PropertiesYaml(const TableChange& change) {
  if (change.create.empty()) return "Properties: {}\n";
  std::string text = "Properties:\n";
  const AttributeTypes added = KeysOnlyIn(Changed(change), change.table);
  if (!added.empty()) text += "  AttributeDefinitions:\n";
  for (const auto& [name, type] : added) {
    absl::StrAppendFormat(&text, "    - AttributeName: %s\n      AttributeType: \"%c\"\n",
                          DoubleQuoted(name), type);
  }
  text += "  GlobalSecondaryIndexes:\n";
  for (const IndexDefinition& index : change.create) {
    text += Indented(IndexYaml(change, index), "    ");
  }
  return text;
}

// What else the user must do to the template's resource, as comments.
std::string RemarksOn(const TableSetting& setting) {
  if (setting.logical_id.empty()) return "# Use your template's own logical ID for it.\n";
  if (setting.resource_type == "AWS::Serverless::SimpleTable") {
    return "# A SimpleTable has no indexes: first write it out as an AWS::DynamoDB::Table.\n";
  }
  if (setting.resource_type == "AWS::DynamoDB::GlobalTable") {
    return "# If it is provisioned, give a new index the table's own throughput settings.\n";
  }
  return "";
}

std::string LogicalIdOf(const TableChange& change) {
  if (!change.setting.logical_id.empty()) return Identifier(change.setting.logical_id, "");
  std::string name = absl::StrFormat("%.200sTable", Identifier(change.table.name, ""));
  name[0] = absl::ascii_toupper(name[0]);
  return name;
}

using HclArguments = std::vector<std::pair<std::string, std::string>>;

// Aligned as `terraform fmt` does.
std::string ArgumentLines(const HclArguments& arguments) {
  size_t width = 0;
  for (const auto& [name, value] : arguments) width = std::max(width, name.size());
  std::string text;
  for (const auto& [name, value] : arguments) {
    absl::StrAppendFormat(&text, "%-*s = %s\n", width, name, value);
  }
  return text;
}

std::string Block(std::string_view header, std::string_view body) {
  return absl::StrFormat("%s {\n%s}\n", header,
                         absl::StrReplaceAll(Indented(body, "  "), {{"  \n", "\n"}}));
}

std::string IndexBlock(const TableChange& change, const IndexDefinition& index) {
  const KeySchema& key = index.key;
  HclArguments arguments = {{"name", HclString(index.name)}};
  std::string key_blocks;
  if (key.partition_count == 1 && key.sort().size() <= 1) {
    arguments.emplace_back("hash_key", HclString(key.attributes[0].name));
    if (!key.sort().empty()) arguments.emplace_back("range_key", HclString(key.sort()[0].name));
  } else {
    for (const KeyAttribute& attribute : key.attributes) {
      key_blocks +=
          "\n" +
          Block("key_schema", ArgumentLines({{"attribute_name", HclString(attribute.name)},
                                             {"key_type", HclString(KeyTypeOf(key, attribute))}}));
    }
  }
  arguments.emplace_back("projection_type", HclString(ProjectionName(index.projection)));
  if (!index.included.empty()) {
    arguments.emplace_back("non_key_attributes", QuotedList(index.included, HclString));
  }
  if (!change.table.on_demand) {
    arguments.emplace_back("read_capacity", absl::StrCat(change.setting.read_capacity));
    arguments.emplace_back("write_capacity", absl::StrCat(change.setting.write_capacity));
  }
  return Block("global_secondary_index", ArgumentLines(arguments) + key_blocks);
}

std::string ResourceBody(const TableChange& change) {
  std::vector<std::string> blocks;
  for (const auto& [name, type] : KeysOnlyIn(Changed(change), change.table)) {
    blocks.push_back(Block(
        "attribute", ArgumentLines({{"name", HclString(name)}, {"type", HclString({&type, 1})}})));
  }
  for (const IndexDefinition& index : change.create) blocks.push_back(IndexBlock(change, index));
  return absl::StrJoin(blocks, "\n");
}

}  // namespace

std::string ToCloudFormation(std::span<const TableChange> changes) {
  std::string text = changes.empty() ? "Resources: {}\n" : "Resources:\n";
  std::map<std::string, int> uses;
  for (const TableChange& change : changes) {
    absl::StrAppend(&text, Indented(StepsOf(change) + RemarksOn(change.setting), "  "), "  ",
                    UniqueName(LogicalIdOf(change), uses), ":\n",
                    Indented(PropertiesYaml(change), "    "));
  }
  return text;
}

std::string ToTerraform(std::span<const TableChange> changes) {
  std::vector<std::string> resources;
  std::map<std::string, int> uses;
  for (const TableChange& change : changes) {
    const std::string name = UniqueName("table_" + Identifier(change.table.name, "_"), uses);
    const std::string header = absl::StrFormat(R"(resource "aws_dynamodb_table" "%s")", name);
    resources.push_back(
        StepsOf(change) +
        "# Keep your own resource's name, as renaming it would replace the table.\n" +
        Block(header, ResourceBody(change)));
  }
  return absl::StrJoin(resources, "\n");
}

}  // namespace dowser::dynamodb

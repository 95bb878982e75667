// `aws dynamodb describe-table`, and `aws cloudwatch get-metric-data`.

#include <algorithm>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/views.h"
#include "persistence/production/exports.h"

namespace dowser::persistence {
namespace {

dynamodb::KeySchema DescribedKey(Part owner, Part table) {
  dynamodb::KeySchema key{.partition_count = 0};
  for (const Part element : owner["KeySchema"].Items()) {
    dynamodb::KeyAttribute attribute{std::string(element["AttributeName"].Text())};
    for (const Part defined : table["AttributeDefinitions"].Items()) {
      const std::string_view type = defined["AttributeType"].Text();
      if (defined["AttributeName"].Text() == attribute.name && (type == "N" || type == "B"))
        attribute.type = type[0];
    }
    const bool is_partition = element["KeyType"].Text() == "HASH";
    key.attributes.insert(
        is_partition ? key.attributes.begin() + static_cast<ptrdiff_t>(key.partition_count++)
                     : key.attributes.end(),
        attribute);
  }
  return key;
}

dynamodb::IndexDefinition DescribedIndex(Part index, bool global, Part table) {
  dynamodb::IndexDefinition defined{std::string(index["IndexName"].Text()), global,
                                    DescribedKey(index, table)};
  for (const auto type :
       {dynamodb::ProjectionType::kInclude, dynamodb::ProjectionType::kKeysOnly}) {
    if (index["Projection"]["ProjectionType"].Text() == ProjectionName(type))
      defined.projection = type;
  }
  for (const Part name : index["Projection"]["NonKeyAttributes"].Items())
    defined.included.emplace_back(name.Text());
  return defined;
}

// CloudWatch's answer holds neither the table nor the period, so the label must:
// "dowser read|write DAYS TABLE [INDEX]".
bool ReadMetric(Part result, Exports& exports) {
  const std::vector<std::string> label =
      absl::StrSplit(Absl(result["Label"].Text()), ' ', absl::SkipEmpty());
  int days = 0;
  if (label.size() < 4 || label[0] != "dowser" || !absl::SimpleAtoi(label[2], &days) || days <= 0 ||
      result["StatusCode"].Text() != "Complete")
    return false;
  double units = 0;
  for (const Part value : result["Values"].Items()) units += value.Number();
  ExportedTable& table = exports.tables[label[3]];
  (label[1] == "read" ? table.reads : table.writes)[label.size() > 4 ? label[4] : ""] =
      units / (days * 24.0 * 3600);
  table.sources["metrics"] = exports.Source("production's metrics");
  return true;
}

}  // namespace

Reading ReadTableDescription(Part record, Exports& exports) {
  const Part described = record["Table"];
  if (!described["TableName"]) return Reading::kOther;
  dynamodb::TableDefinition definition{std::string(described["TableName"].Text()),
                                       DescribedKey(described, described)};
  definition.on_demand = described["BillingModeSummary"]["BillingMode"].Text() == "PAY_PER_REQUEST";
  for (const bool global : {true, false}) {
    for (const Part index :
         described[global ? "GlobalSecondaryIndexes" : "LocalSecondaryIndexes"].Items())
      definition.indexes.push_back(DescribedIndex(index, global, described));
  }
  const auto has_no_key = [](const auto& keyed) { return keyed.key.partition_count == 0; };
  if (has_no_key(definition) || std::ranges::any_of(definition.indexes, has_no_key))
    return Reading::kNothing;
  ExportedTable& table = exports.tables[definition.name];
  table.definition = std::move(definition);
  table.items = described["ItemCount"].Number();
  table.bytes = described["TableSizeBytes"].Number();
  table.sources["description"] = exports.Source("production's description of the table");
  return Reading::kTaken;
}

Reading ReadMetrics(Part record, Exports& exports) {
  if (!record["MetricDataResults"]) return Reading::kOther;
  bool any = false;
  for (const Part result : record["MetricDataResults"].Items()) any |= ReadMetric(result, exports);
  return any ? Reading::kTaken : Reading::kNothing;
}

}  // namespace dowser::persistence

#include "suggest/dynamodb/access_chart.h"

#include <algorithm>
#include <cmath>

#include "suggest/dynamodb/entity_types.h"
#include "suggest/dynamodb/table_review.h"

namespace dowser::dynamodb {
namespace {

void ChartKey(const TableWorkload& table, const IndexDefinition& index, ChartedType& type) {
  const Membership membership = MembershipOf(table, type.name, index.key);
  if (membership.share == 0) return;
  ChartedKey& key =
      type.keys.emplace_back(ChartedKey{.index = index.name, .sparse = membership.is_sparse()});
  for (const KeyAttribute& part : index.key.attributes) {
    auto& parts = key.partition.size() < index.key.partition_count ? key.partition : key.sort;
    parts.push_back({part.name, TemplateOf(table, type.name, part.name)});
  }
}

ChartedRequest ChartRequest(const AccessPattern& pattern, const PatternStats& stats,
                            const Prices& prices) {
  const double count = ReadCount(stats);
  Names updated;
  for (const AttributeUse& use : pattern.update) updated.insert(use.attribute);
  const double units = Ratio(stats.units(), count);
  return {
      .text = Describe(pattern) + (updated.empty() ? "" : " UPDATES " + Listed(updated)),
      .index = pattern.index,
      .is_write = !pattern.is_read(),
      .count = count,
      .items = pattern.is_read() ? Ratio(stats.items_returned, count) : 1,
      .units = units,
      .dollars_per_million = units * (pattern.is_read() ? prices.read_units : prices.write_units),
      .origins = stats.origins};
}

ChartedTable ChartTable(const TableWorkload& table, const Prices& prices) {
  std::map<std::string, ChartedType> types;
  for (const WriteShape& write : table.writes) types[write.type];
  for (const auto& [pattern, stats] : table.patterns) {
    for (const std::string& type :
         pattern.types.empty() ? std::vector<std::string>(1) : pattern.types) {
      types[type].requests.push_back(ChartRequest(pattern, stats, prices));
    }
  }
  ChartedTable charted{table.definition.name};
  for (auto& [name, type] : types) {
    type.name = name;
    IndexModel items = ModelOfTable(table.definition);
    items.types = {name};
    type.item_bytes = std::round(MeanEntryBytes(table, items));
    ChartKey(table, items.index, type);
    for (const IndexDefinition& index : table.definition.indexes) ChartKey(table, index, type);
    std::ranges::stable_sort(type.requests, {}, [](const ChartedRequest& request) {
      return std::tie(request.is_write, request.index);
    });
    charted.types.push_back(std::move(type));
  }
  return charted;
}

}  // namespace

AccessChart ChartOf(const Workload& workload, const Prices& prices) {
  AccessChart chart;
  for (const auto& [name, table] : workload) chart.push_back(ChartTable(table, prices));
  return chart;
}

}  // namespace dowser::dynamodb

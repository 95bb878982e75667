#include "observe/dynamodb/records.h"

#include <span>

namespace dowser::observe {
namespace {

JsonText KeyPartJson(std::span<const dynamodb::KeyAttribute> attributes) {
  return JsonText::Array(attributes, [](const dynamodb::KeyAttribute& key) {
    return JsonText::Object({{"name", key.name}, {"type", std::string(1, key.type)}});
  });
}

JsonText IndexShape(const dynamodb::IndexDefinition& index) {
  return JsonText::Object({{"name", index.name},
                           {"global", index.global},
                           {"partition_key", KeyPartJson(index.key.partition())},
                           {"sort_key", KeyPartJson(index.key.sort())},
                           {"projection", ProjectionName(index.projection)},
                           {"included", JsonText::Array(index.included)}});
}

JsonText UseShape(const dynamodb::AttributeUse& use) {
  JsonText::Members members = {{"attribute", use.attribute}, {"op", use.op}};
  if (use.nested) members.emplace_back("nested", true);
  if (use.optional) members.emplace_back("optional", true);
  if (use.relative) members.emplace_back("relative", true);
  return JsonText::Object(members);
}

}  // namespace

JsonText TableShape(const dynamodb::TableDefinition& table) {
  return JsonText::Object({{"table", table.name},
                           {"on_demand", table.on_demand},
                           {"partition_key", KeyPartJson(table.key.partition())},
                           {"sort_key", KeyPartJson(table.key.sort())},
                           {"indexes", JsonText::Array(table.indexes, IndexShape)}});
}

JsonText PatternShape(const dynamodb::AccessPattern& pattern) {
  JsonText::Members members = {{"table", pattern.table},
                               {"operation", pattern.operation},
                               {"kind", AccessKindName(pattern.kind)}};
  const auto add = [&](bool wanted, const char* name, const JsonText& value) {
    if (wanted) members.emplace_back(name, value);
  };
  add(!pattern.index.empty(), "index", pattern.index);
  add(!pattern.key.empty(), "key", JsonText::Array(pattern.key, UseShape));
  add(!pattern.filter.empty(), "filter", JsonText::Array(pattern.filter, UseShape));
  add(!pattern.update.empty(), "update", JsonText::Array(pattern.update, UseShape));
  add(!pattern.projection.empty(), "projection", JsonText::Array(pattern.projection));
  add(pattern.consistent, "consistent", true);
  add(pattern.descending, "descending", true);
  add(pattern.limited, "limited", true);
  add(pattern.count_only, "count_only", true);
  add(pattern.fetches, "fetches", true);
  add(pattern.names_withheld, "names_withheld", true);
  return JsonText::Object(members);
}

int64_t SizeClass(double units) {
  const auto whole = static_cast<int64_t>(units);
  int64_t step = 1;
  while (whole > 16 * step) step *= 2;
  return whole - whole % step;
}

}  // namespace dowser::observe

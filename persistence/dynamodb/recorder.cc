#include "persistence/dynamodb/recorder.h"

#include <ctime>
#include <span>

namespace dowser::persistence {
namespace {

using dynamodb::AccessKind;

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

JsonText TableShape(const dynamodb::TableDefinition& table) {
  return JsonText::Object({{"table", table.name},
                           {"on_demand", table.on_demand},
                           {"partition_key", KeyPartJson(table.key.partition())},
                           {"sort_key", KeyPartJson(table.key.sort())},
                           {"indexes", JsonText::Array(table.indexes, IndexShape)}});
}

JsonText UseShape(const dynamodb::AttributeUse& use) {
  JsonText::Members members = {{"attribute", use.attribute}, {"op", use.op}};
  if (use.nested) members.emplace_back("nested", true);
  if (use.optional) members.emplace_back("optional", true);
  return JsonText::Object(members);
}

// Leaves out what is empty or false.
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

int64_t HalfUnits(double units) { return static_cast<int64_t>(2 * units); }

}  // namespace

DynamoDbRecorder::PatternTally::PatternTally(Tally& record)
    : tally(record),
      count(record.Counter("count")),
      last_seen(record.Counter("last_seen")),
      items_read(record.Counter("items_read")),
      max_items_read(record.Counter("max_items_read")),
      items_returned(record.Counter("items_returned")),
      bytes(record.Counter("bytes")),
      failed_conditions(record.Counter("failed_conditions")),
      table_half_units(record.Counter("half_units")) {}

void DynamoDbRecorder::PatternTally::Add(const dynamodb::Access& access) {
  ++count;
  last_seen = std::time(nullptr);
  items_read += static_cast<int64_t>(access.items_read);
  Raise(max_items_read, static_cast<int64_t>(access.items_read));
  items_returned += std::ssize(access.returned);
  bytes += static_cast<int64_t>(access.bytes);
  if (access.condition_failed) ++failed_conditions;
  table_half_units += HalfUnits(access.capacity.table);
  index_half_units.resize(access.table->indexes.size());
  for (size_t i = 0; i < access.capacity.indexes.size(); ++i) {
    int64_t*& counter = index_half_units[i];
    if (counter == nullptr) counter = &tally.Counter("half_units:" + access.table->indexes[i].name);
    *counter += HalfUnits(access.capacity.indexes[i]);
  }
}

void DynamoDbRecorder::TableDefined(const dynamodb::TableDefinition& definition) {
  if (tables_.size() >= kMaxTables && !tables_.contains(definition.name)) return;
  TableTally& table = tables_[definition.name];
  if (table.definition != definition) {
    table = {definition, &log_.Track("dynamodb.table", TableShape(definition))};
  }
  table.tally->Counter("last_seen") = std::time(nullptr);
}

void DynamoDbRecorder::Accessed(const dynamodb::Access& access) {
  (access.kind < AccessKind::kPut ? read_units_ : write_units_) += access.capacity.total();
  const auto found = tables_.find(access.table->name);
  if (found == tables_.end()) return;
  TableTally& table = found->second;

  FillPattern(access, pattern_);
  auto known = table.patterns.find(pattern_);
  if (known == table.patterns.end() && table.patterns.size() >= kMaxPatterns) {
    pattern_.WithholdNames();
    known = table.patterns.find(pattern_);
  }
  if (known != table.patterns.end()) return known->second.Add(access);

  if (table.patterns.empty()) log_.Publish(*table.tally);
  Tally& record = log_.Track("dynamodb.access", PatternShape(pattern_));
  table.patterns.try_emplace(pattern_, record).first->second.Add(access);
  log_.Publish(record);
}

}  // namespace dowser::persistence

#include "observe/dynamodb/workload_reader.h"

#include <algorithm>
#include <string>
#include <vector>

#include "observe/dynamodb/folding.h"
#include "suggest/dynamodb/key_template.h"
#include "suggest/dynamodb/table_family.h"

namespace dowser::observe {
namespace {

using dynamodb::AccessKind;
using dynamodb::AccessPattern;
using dynamodb::TableWorkload;

double Real(int64_t count) { return static_cast<double>(count); }
double Units(int64_t half_units) { return Real(half_units) / 2; }

std::vector<dynamodb::ResultClass> ClassesOf(const Histogram& histogram) {
  std::vector<dynamodb::ResultClass> classes;
  for (const auto& [size, reads] : histogram.reads) {
    if (reads == 0) continue;
    classes.push_back({Real(reads), Real(CounterIn(histogram.items, size)),
                       Real(CounterIn(histogram.bytes, size))});
  }
  return classes;
}

void AddTable(const dynamodb::TableDefinition& definition, const TableRecord::Counts& counts,
              TableWorkload& table) {
  if (Real(counts.last_defined) < table.defined_at) return;
  table.defined_at = Real(counts.last_defined);
  table.definition = definition;
  if (counts.max_write_capacity == 0) return;
  table.setting.read_capacity = counts.max_read_capacity;
  table.setting.write_capacity = counts.max_write_capacity;
}

// The latest resource of each table.
void AddResources(const RecordTable<ResourceRecord>& resources, dynamodb::Workload& workload) {
  std::map<std::string, int64_t> latest;
  for (const auto& [resource, counts] : resources) {
    const auto table = workload.find(resource.table);
    if (table == workload.end() || counts.last_defined < latest[resource.table]) continue;
    latest[resource.table] = counts.last_defined;
    table->second.setting.logical_id = resource.logical_id;
    table->second.setting.resource_type = resource.type;
  }
}

dynamodb::PatternStats StatsOf(const AccessRecord::Counts& counts) {
  dynamodb::PatternStats stats{.count = Real(counts.count),
                               .items_read = Real(counts.items_read),
                               .max_items_read = Real(counts.max_items_read),
                               .items_returned = Real(counts.items_returned),
                               .bytes = Real(counts.bytes),
                               .table_units = Units(counts.half_units),
                               .last_seen = counts.last_seen,
                               .origins = counts.askers.List(),
                               .overwrites = Real(counts.overwrites),
                               .short_pages = Real(counts.short_pages),
                               .later_pages = Real(counts.later_pages),
                               .watched_items = Real(counts.watched_items),
                               .results = ClassesOf(counts.results),
                               .selections = ClassesOf(counts.selections),
                               .collections = Real(counts.collections),
                               .collection_bytes = Real(counts.collection_bytes),
                               .collection_units = Units(counts.collection_half_units)};
  for (const auto& [index, half_units] : counts.index_half_units) {
    if (half_units > 0) stats.index_units[index] = Units(half_units);
  }
  for (const auto& [name, repeats] : counts.repeats) {
    if (repeats == 0) continue;
    stats.questions[name] = {Real(repeats), Real(CounterIn(counts.value_writes, name)),
                             Units(CounterIn(counts.value_half_units, name))};
  }
  return stats;
}

dynamodb::AttributeStats StatsOf(const AttributeRecord::Counts& counts) {
  dynamodb::AttributeStats stats{.empty = counts.max_empty > 0,
                                 .max_kilobytes = Real(counts.max_kilobytes),
                                 .distinct = Real(counts.max_distinct),
                                 .constant = counts.max_constant > 0};
  for (const auto& [type, seen] : counts.types) {
    if (seen > 0) stats.types.push_back(type);
  }
  return stats;
}

void AddWrites(const WriteRecord::Shape& shape, const WriteRecord::Counts& counts,
               TableWorkload& table) {
  if (counts.count == 0) return;
  const auto mean = [&](int64_t sum) { return Real(sum) / Real(counts.count); };
  dynamodb::WriteShape write{Real(counts.count), mean(counts.bytes_before),
                             mean(counts.bytes_after)};
  write.type = shape.type;
  for (const auto* names : {&shape.added, &shape.removed, &shape.changed, &shape.kept}) {
    for (const std::string& name : *names) {
      write.attributes[name] = {mean(CounterIn(counts.attribute_bytes_before, name)),
                                mean(CounterIn(counts.attribute_bytes_after, name)),
                                /*changed=*/names != &shape.kept};
    }
  }
  if (write.attributes.empty()) {
    table.shapeless_writes += write.count;
  } else {
    table.writes.push_back(std::move(write));
  }
}

// Of several templates the commonest stands, and of equally common ones the one that names most.
void AddTemplates(const RecordTable<KeyRecord>& keys, dynamodb::Workload& workload) {
  std::map<const dynamodb::KeyTemplate*, int64_t> most_items;
  for (const auto& [key, counts] : keys) {
    const auto [entry, is_new] = workload[key.table].templates.try_emplace(
        {key.type, key.attribute}, dynamodb::KeyTemplate{.text = key.text, .like_partition = true});
    dynamodb::KeyTemplate& known = entry->second;
    known.varies |= dynamodb::LabelsOf(known.text) != dynamodb::LabelsOf(key.text);
    known.like_partition &= counts.like_partition == counts.items;
    if (counts.items < most_items[&known]) continue;
    most_items[&known] = counts.items;
    known.text = key.text;
  }
}

bool FitsDefinition(const AccessPattern& pattern, const dynamodb::TableDefinition& table) {
  const dynamodb::IndexDefinition* index = table.FindIndex(pattern.index);
  if (index == nullptr && !pattern.index.empty()) return false;
  return (pattern.kind == AccessKind::kQuery) != pattern.key.empty() &&
         std::ranges::all_of(pattern.key, [&](const dynamodb::AttributeUse& use) {
           return (index ? index->key : table.key).Find(use.attribute) != nullptr;
         });
}

}  // namespace

dynamodb::Workload ReadDynamoDbWorkload(const LogRecords& logged) {
  const LogRecords records = FoldDynamoDbRecords(logged);
  dynamodb::Workload workload;
  for (const auto& [shape, c] : records.Of<TableRecord>()) AddTable(shape, c, workload[shape.name]);
  AddResources(records.Of<ResourceRecord>(), workload);
  for (const auto& [shape, c] : records.Of<AccessRecord>()) {
    workload[shape.table].patterns[shape] = StatsOf(c);
  }
  for (const auto& [shape, c] : records.Of<SequenceRecord>()) {
    if (c.reads == 0) continue;
    workload[shape.read.table].patterns[shape.read].follow_ups.push_back(
        {shape.then, Real(c.reads), Real(c.results), Real(c.items), Real(c.doubts),
         Units(c.half_units), c.askers.List()});
  }
  for (const auto& [shape, c] : records.Of<AttributeRecord>()) {
    workload[shape.table].attributes[shape.name] = StatsOf(c);
  }
  for (const auto& [shape, c] : records.Of<WriteRecord>())
    AddWrites(shape, c, workload[shape.table]);
  for (const auto& [shape, c] : records.Of<PartitionRecord>()) {
    workload[shape.table].partitions[{shape.index, shape.type}] = {
        Real(c.writes),        Units(c.half_units),  Real(c.max_distinct),       Real(c.max_items),
        Real(c.hottest_label), Real(c.hottest_word), Real(c.hottest_identifier), c.askers.List()};
  }
  for (const auto& [shape, c] : records.Of<MoveRecord>()) {
    workload[shape.table].moves.push_back({shape.changed, shape.type, Real(c.count),
                                           Real(c.certain), Real(c.transactions),
                                           Units(c.half_units), Real(c.bytes), c.askers.List()});
  }
  AddTemplates(records.Of<KeyRecord>(), workload);
  std::erase_if(workload, [](const auto& entry) { return entry.second.definition.name.empty(); });
  for (auto& named : workload) {
    TableWorkload& table = named.second;
    const auto& creations = records.Of<CreationRecord>();
    const auto creation =
        creations.find(dynamodb::WithoutRandomParts(dynamodb::WithoutKeyNames(named.first)));
    if (creation != creations.end()) table.origins = creation->second.writers.List();
    std::erase_if(table.patterns, [&](const auto& entry) {
      return entry.second.count == 0 || !FitsDefinition(entry.first, table.definition);
    });
  }
  return workload;
}

}  // namespace dowser::observe

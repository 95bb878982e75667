#include "observe/dynamodb/recorder.h"

#include <ctime>

#include "absl/time/clock.h"

namespace dowser::observe {

void DynamoDbRecorder::TableDefined(const dynamodb::Table& defined) {
  last_address_ = nullptr;
  moves_.Forget();
  if (const TableWatch* table = Watch(defined.definition)) {
    table->tally->last_seen = std::time(nullptr);
    table->tally->last_defined = absl::ToUnixMicros(absl::Now());
    Raise(table->tally->max_read_capacity, defined.throughput.provisioned.read);
    Raise(table->tally->max_write_capacity, defined.throughput.provisioned.write);
  }
  if (const auto resource = resources_.find(defined.name()); resource != resources_.end()) {
    tallies_.Track<ResourceRecord>(resource->second).last_defined = absl::ToUnixMicros(absl::Now());
  }
}

void DynamoDbRecorder::TableCreated(const std::string& name, const Origin& origin) {
  if (origin.file.empty()) return;
  tallies_.Track<CreationRecord>(name).writers.Note({origin.file, origin.line});
}

void DynamoDbRecorder::Accessed(const dynamodb::Access& access, const Origin& origin) {
  double& units = IsRead(access.kind) ? read_units_ : write_units_;
  units += access.capacity.total();
  if (access.table != last_address_) {
    const auto found = by_address_.find(access.table);
    last_table_ = found == by_address_.end() ? Watch(*access.table) : found->second;
    last_address_ = access.table;
  }
  if (last_table_ == nullptr) return;
  TableWatch& table = *last_table_;

  // A test's own requests show what items are like, and nothing of what the app does with them.
  if (IsInTestFile(origin)) {
    if (access.before != access.after) table.items->Written(access);
    return;
  }
  sequences_.Add(access, origin, CountPattern(access, origin, table), ++table.accesses);
  if (access.before == access.after) return;
  moves_.Add(access, origin, table.tally->exchanges);
  if (const int64_t weight = table.items->Written(access); weight > 0) {
    for (PartitionWatch& partition : table.partitions)
      partition.Add(access, origin, weight, key_owners_);
  }
}

DynamoDbRecorder::TableWatch* DynamoDbRecorder::Watch(const dynamodb::TableDefinition& definition) {
  if (by_address_.size() >= 2 * kMaxTables) by_address_.clear();
  TableWatch*& table = by_address_[&definition];
  const bool has_room = tables_.size() < kMaxTables || tables_.contains(definition);
  table = has_room ? &tables_[definition] : nullptr;
  if (table == nullptr || table->tally != nullptr) return table;

  table->tally = &tallies_.Track<TableRecord>(definition);
  table->items = &items_.try_emplace(definition.name, tallies_, definition.name).first->second;
  table->partitions.emplace_back(tallies_, definition, nullptr);
  for (const dynamodb::IndexDefinition& index : definition.indexes) {
    if (index.global) table->partitions.emplace_back(tallies_, definition, &index);
  }
  return table;
}

PatternWatch& DynamoDbRecorder::CountPattern(const dynamodb::Access& access, const Origin& origin,
                                             TableWatch& table) {
  const uint64_t fingerprint = FingerprintOf(access);
  if (const auto known = table.by_fingerprint.find(fingerprint);
      known != table.by_fingerprint.end()) {
    known->second->Add(access, origin, *table.items);
    return *known->second;
  }
  dynamodb::AccessPattern pattern = PatternOf(access);
  if (table.patterns.size() >= kMaxPatterns && !table.patterns.contains(pattern)) {
    pattern.WithholdNames();
  }
  if (table.patterns.empty()) tallies_.Publish<TableRecord>(*access.table);
  const auto [entry, is_new] = table.patterns.try_emplace(pattern, tallies_, pattern);
  PatternWatch& watch = entry->second;
  if (table.by_fingerprint.size() >= 4 * kMaxPatterns) table.by_fingerprint.clear();
  table.by_fingerprint[fingerprint] = &watch;
  watch.Add(access, origin, *table.items);
  if (is_new) tallies_.Publish<AccessRecord>(pattern);
  return watch;
}

}  // namespace dowser::observe

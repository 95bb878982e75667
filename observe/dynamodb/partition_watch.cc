#include "observe/dynamodb/partition_watch.h"

#include "emulator/dynamodb/tables/rows.h"
#include "observe/dynamodb/key_look.h"
#include "observe/dynamodb/records.h"
#include "suggest/dynamodb/workload.h"

namespace dowser::observe {
namespace {

constexpr size_t kMaxDistinctItems = 256;

int64_t& CounterFor(KeyLook look, PartitionRecord::Counts& counts) {
  if (look == KeyLook::kConstant) return counts.hottest_label;
  return look == KeyLook::kWord ? counts.hottest_word : counts.hottest_identifier;
}

}  // namespace

PartitionWatch::PartitionWatch(Tallies& tallies, const dynamodb::TableDefinition& table,
                               const dynamodb::IndexDefinition* index, const TypeFinder& types,
                               EntityName type)
    : tallies_(&tallies),
      types_(&types),
      shape_{table.name, index ? index->name : "", *type},
      position_(index == nullptr ? kTable : static_cast<int>(table.PositionOf(*index))) {}

void PartitionWatch::Add(const dynamodb::Access& access, const Origin& origin, int64_t weight) {
  const double units = UnitsOf(access);
  if (units == 0) return;
  const dynamodb::IndexDefinition* index =
      position_ == kTable ? nullptr : &access.table->indexes[position_];
  const bool stays =
      index == nullptr ? access.after != nullptr : access.entries[position_].bytes_after > 0;
  const store::Record* row = stays ? access.after : access.before;
  dynamodb::Fingerprint key;
  for (const dynamodb::KeyAttribute& part : (index ? index->key : access.table->key).partition()) {
    key.Add(dynamodb::ItemOf(row).Find(part.name).payload());
  }

  const auto look = [&] {
    return LookOfPartitionKey(types_->ContextOf(dynamodb::ItemOf(row)), *access.table, index);
  };
  if (tally_ == nullptr) {
    shape_.look = static_cast<int>(look());
    tally_ = &tallies_->Track<PartitionRecord>(shape_);
  }
  tally_->askers.Note(origin);
  tally_->writes += weight;
  tally_->half_units += weight * HalfUnits(units);
  // Tests put the same few items again and again.
  const bool is_new_item = items_.size() < kMaxDistinctItems
                               ? items_.insert(dynamodb::Fingerprint::Of(row->key())).second
                               : access.before == nullptr;
  auto& [count, items] = keys_.Add(key.value(), weight);
  if (is_new_item) ++items;
  Raise(tally_->max_distinct, std::ssize(keys_.entries()));
  if (count <= hottest_) return;
  Raise(tally_->max_items, items);
  if (key.value() != hottest_key_ || hottest_writes_ == nullptr) {
    hottest_key_ = key.value();
    hottest_writes_ = &CounterFor(look(), *tally_);
  }
  *hottest_writes_ += count - hottest_;
  hottest_ = count;
}

// Local indexes share the table's partitions.
double PartitionWatch::UnitsOf(const dynamodb::Access& access) const {
  if (position_ != kTable) return access.capacity.indexes[position_];
  double units = access.capacity.table;
  for (size_t i = 0; i < access.capacity.indexes.size(); ++i) {
    if (!access.table->indexes[i].global) units += access.capacity.indexes[i];
  }
  return units;
}

}  // namespace dowser::observe

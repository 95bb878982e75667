#include "observe/dynamodb/partition_watch.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/time/civil_time.h"
#include "base/views.h"
#include "emulator/dynamodb/tables/rows.h"
#include "observe/dynamodb/records.h"
#include "suggest/dynamodb/workload.h"

namespace dowser::observe {
namespace {

constexpr size_t kMaxKeyOwners = 16'384;
constexpr size_t kMaxDistinctItems = 256;

// The counter for a key by its look: one that code would spell out, such as POST or today's date;
// one that names a thing, such as user-17 or USER#ann; or a word that may be either.
int64_t& CounterForLook(dynamodb::Value key, bool is_foreign, PartitionRecord::Counts& counts) {
  const std::string_view text = key.payload();
  absl::CivilDay day;
  if (!key.Is(dynamodb::Type::kString)) return counts.hottest_word;
  if (text.size() == sizeof "2000-01-01" - 1 && absl::ParseCivilTime(Absl(text), &day)) {
    return counts.hottest_label;
  }
  if (std::ranges::any_of(text, absl::ascii_isdigit)) return counts.hottest_identifier;
  const auto is_shouted = [](char c) { return absl::ascii_isupper(c) || absl::ascii_ispunct(c); };
  if (text.size() > 1 && std::ranges::all_of(text, is_shouted)) return counts.hottest_label;
  const bool names_one = is_foreign || text.find_first_of("#@") != std::string_view::npos;
  return names_one ? counts.hottest_identifier : counts.hottest_word;
}

}  // namespace

PartitionWatch::PartitionWatch(Tallies& tallies, const dynamodb::TableDefinition& table,
                               const dynamodb::IndexDefinition* index)
    : position_(index == nullptr ? kTable : static_cast<int>(table.PositionOf(*index))),
      tally_(&tallies.Track<PartitionRecord>({table.name, index ? index->name : ""})) {}

void PartitionWatch::Add(const dynamodb::Access& access, const Origin& origin, int64_t weight,
                         KeyOwners& owners) {
  const double units = UnitsOf(access);
  if (units == 0) return;
  const dynamodb::IndexDefinition* index =
      position_ == kTable ? nullptr : &access.table->indexes[position_];
  const bool stays =
      index == nullptr ? access.after != nullptr : access.entries[position_].bytes_after > 0;
  const store::Record* row = stays ? access.after : access.before;
  dynamodb::Fingerprint key;
  dynamodb::Value value;
  for (const dynamodb::KeyAttribute& part : (index ? index->key : access.table->key).partition()) {
    value = dynamodb::ItemOf(row).Find(part.name);
    key.Add(value.payload());
  }
  if (index == nullptr) {
    if (owners.size() >= kMaxKeyOwners) owners.clear();
    owners.try_emplace(key.value(), tally_);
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
    const auto owner = owners.find(key.value());
    const bool is_foreign = owner != owners.end() && owner->second != tally_;
    hottest_key_ = key.value();
    hottest_writes_ = &CounterForLook(value, is_foreign, *tally_);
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

#include "observe/dynamodb/table_watch.h"

#include <algorithm>
#include <ctime>
#include <utility>

#include "absl/time/clock.h"

namespace dowser::observe {

TableWatch::TableWatch(Tallies& tallies, const dynamodb::TableDefinition& table, StatedTypes stated,
                       ItemWatch& items, SequenceWatch& sequences)
    : tallies_(tallies),
      table_(table),
      tally_(tallies.Track<TableRecord>(table)),
      items_(items),
      sequences_(sequences),
      types_(table.key, std::move(stated)),
      moves_(tallies, table, types_) {}

void TableWatch::Defined(const dynamodb::Table& defined) {
  moves_.Forget();
  if (defined.name() != table_.name) items_.ForgetCollections();
  tally_.last_seen = std::time(nullptr);
  tally_.last_defined = absl::ToUnixMicros(absl::Now());
  Raise(tally_.max_read_capacity, defined.throughput.provisioned.read);
  Raise(tally_.max_write_capacity, defined.throughput.provisioned.write);
  if (defined.name() == table_.name) return;
  tally_.names[defined.name()] = tally_.last_defined;
  tally_.Trim();
}

void TableWatch::Accessed(const dynamodb::Access& access, const Origin& origin) {
  const bool changes = access.before != access.after;
  const bool by_app = !IsInTestFile(origin);
  if (!by_app && !changes) return;
  const EntityNames types = TypesIn(access);
  // A test's own requests show what items are like, and nothing of what the app does with them.
  if (by_app) sequences_.Add(access, origin, CountPattern(access, origin, types), ++accesses_);
  if (changes) Written(access, origin, types.empty() ? types_.none() : types[0], by_app);
}

TableWatch::EntityNames TableWatch::TypesIn(const dynamodb::Access& access) {
  EntityNames types;
  const auto add = [&](const store::Record* row) {
    const EntityName type = types_.TypeOf(row);
    if (type != types_.none() && std::ranges::count(types, type) == 0) types.push_back(type);
  };
  if (!IsRead(access.kind)) {
    add(access.after != nullptr ? access.after : access.before);
    return types;
  }
  const bool is_filtered = access.filter != nullptr && *access.filter;
  if (access.kind == dynamodb::AccessKind::kScan && access.index == nullptr && !is_filtered) {
    return types;
  }
  const auto rows = access.returned;
  if (rows.size() <= kTypedResults) {
    std::ranges::for_each(rows, add);
    return types;
  }
  // A sort key keeps a type's items together, so the two ends mostly tell all.
  add(rows.front());
  add(rows.back());
  if (types.size() < 2) return types;
  for (size_t i = 1; i + 1 < kTypedResults; ++i) add(rows[i * rows.size() / kTypedResults]);
  return types;
}

PatternWatch& TableWatch::CountPattern(const dynamodb::Access& access, const Origin& origin,
                                       const EntityNames& types) {
  uint64_t fingerprint = FingerprintOf(access);
  for (const EntityName type : types) {
    dynamodb::Fingerprint part;
    part.Add(reinterpret_cast<uintptr_t>(type));
    fingerprint += part.value();
  }
  if (const auto known = by_fingerprint_.find(fingerprint); known != by_fingerprint_.end()) {
    known->second->Add(access, origin, items_);
    return *known->second;
  }
  dynamodb::AccessPattern pattern = PatternOf(access);
  pattern.table = table_.name;
  for (const EntityName type : types) pattern.types.push_back(*type);
  std::ranges::sort(pattern.types);
  if (patterns_.size() >= kMaxPatterns && !patterns_.contains(pattern)) {
    pattern.WithholdNames();
    if (pattern.types.size() > 1) pattern.types.clear();
  }
  if (patterns_.empty()) tallies_.Publish<TableRecord>(table_);
  const auto [entry, is_new] = patterns_.try_emplace(pattern, tallies_, pattern);
  PatternWatch& watch = entry->second;
  if (by_fingerprint_.size() >= 4 * kMaxPatterns) by_fingerprint_.clear();
  by_fingerprint_[fingerprint] = &watch;
  watch.Add(access, origin, items_);
  if (is_new) tallies_.Publish<AccessRecord>(pattern);
  return watch;
}

void TableWatch::Written(const dynamodb::Access& access, const Origin& origin, EntityName type,
                         bool by_app) {
  if (last_written_ == nullptr || last_written_->type() != type) {
    last_written_ = &by_type_.try_emplace(type, tallies_, table_, types_, type).first->second;
  }
  TypeWatch& watch = *last_written_;
  watch.StudyKeys(access, origin);
  const int64_t weight = items_.Written(access, origin, type);
  if (!by_app) return;
  moves_.Add(access, origin, type);
  if (weight > 0) watch.CountPartitions(access, origin, weight);
}

}  // namespace dowser::observe

#include "observe/dynamodb/pattern_watch.h"

#include <algorithm>
#include <ctime>
#include <utility>

#include "emulator/dynamodb/limits.h"
#include "emulator/dynamodb/tables/rows.h"
#include "observe/dynamodb/records.h"

namespace dowser::observe {

namespace {

using dynamodb::Op;

}  // namespace

PatternWatch::PatternWatch(Tallies& tallies, const dynamodb::AccessPattern& pattern)
    : pattern_(pattern),
      is_filtered_(!pattern.filter.empty()),
      is_followed_(is_filtered_ || !pattern.index.empty() ||
                   pattern.kind == dynamodb::AccessKind::kScan),
      is_projected_(!pattern.projection.empty()),
      tally_(tallies.Track<AccessRecord>(pattern)) {}

void PatternWatch::Add(const dynamodb::Access& access, const Origin& origin, ItemWatch& items) {
  ++tally_.count;
  tally_.askers.Note(origin);
  tally_.last_seen = std::time(nullptr);
  tally_.items_read += static_cast<int64_t>(access.items_read);
  Raise(tally_.max_items_read, static_cast<int64_t>(access.items_read));
  tally_.items_returned += std::ssize(access.returned);
  tally_.bytes += static_cast<int64_t>(access.bytes);
  if (access.condition_failed) ++tally_.failed_conditions;
  if (access.before != nullptr && !access.condition_failed) ++tally_.overwrites;
  tally_.half_units += HalfUnits(access.capacity.table);
  for (size_t i = 0; i < access.capacity.indexes.size(); ++i) {
    if (i == index_half_units_.size()) {
      index_half_units_.push_back(&tally_.index_half_units[access.table->indexes[i].name]);
    }
    *index_half_units_[i] += HalfUnits(access.capacity.indexes[i]);
  }
  if (!IsRead(access.kind) || !is_followed_) return;
  if (access.resumes) ++tally_.later_pages;
  if (access.has_more && access.returned.size() < access.items_read) ++tally_.short_pages;
  CountResults(access, items);
  if (!is_filtered_) return;
  CountQuestions(*access.filter, items);
  // Items that came from a file were never seen being written.
  if (!access.returned.empty()) items.NoteTypes(dynamodb::ItemOf(access.returned.front()));
}

void PatternWatch::ReadSizes::AddPage(size_t items, size_t bytes, bool is_last) {
  items_ += items;
  bytes_ += bytes;
  if (!is_last) return;
  const int64_t size = SizeClass(ReadUnits(bytes_, dynamodb::Consistency::kStrong));
  const auto [entry, is_new] = classes_.try_emplace(size);
  if (is_new) {
    const std::string name = std::to_string(size);
    entry->second = {&histogram_.reads[name], &histogram_.items[name], &histogram_.bytes[name]};
  }
  ++*entry->second.reads;
  *entry->second.items += static_cast<int64_t>(std::exchange(items_, 0));
  *entry->second.bytes += static_cast<int64_t>(std::exchange(bytes_, 0));
}

void PatternWatch::CountSelection(const dynamodb::Access& access, bool is_last) {
  selected_items_ += access.returned.size();
  if (selected_items_ > kMaxSelectedItems) return;
  size_t bytes = 0;
  for (const dynamodb::Value item : dynamodb::Sequence<dynamodb::Value>(access.selected)) {
    bytes += SizeOfItem(item);
  }
  selections_.AddPage(access.returned.size(), bytes, is_last);
}

void PatternWatch::CountResults(const dynamodb::Access& access, ItemWatch& items) {
  const bool is_last = access.bytes < dynamodb::limits::kPageBytes;
  size_t bytes = 0;
  for (const store::Record* row : access.returned) bytes += dynamodb::SizeOfRow(row);
  results_.AddPage(access.returned.size(), bytes, is_last);
  if (is_projected_) CountSelection(access, is_last);
  if (!is_last) return;

  if (access.index == nullptr || access.returned.empty()) return;
  if (const int64_t collection = items.CollectionBytes(*access.returned.front()); collection > 0) {
    ++tally_.collections;
    tally_.collection_bytes += collection;
    tally_.collection_half_units += HalfUnits(ReadUnits(collection, access.consistency));
  }
}

void PatternWatch::CountQuestions(const dynamodb::Expression& condition, ItemWatch& items) {
  if (condition.op == Op::kAnd) {
    for (const dynamodb::Expression& operand : condition.operands) CountQuestions(operand, items);
  }
  if (condition.op != Op::kEqual) return;
  const auto predicate = AsKeyPredicate(condition);
  if (!predicate) return;
  auto found = questions_.find(predicate->attribute);
  if (found == questions_.end()) {
    const std::string name(predicate->attribute);
    const ValueCost cost{&tally_.value_writes[name], &tally_.value_half_units[name]};
    found = questions_.emplace(name, Question{0, &tally_.repeats[name], cost}).first;
  }
  Question& question = found->second;
  const uint64_t value = dynamodb::Fingerprint::Of(predicate->value.encoded());
  if (question.last_value == 0 || question.last_value == value) ++*question.repeats;
  question.last_value = value;
  items.Asked(predicate->attribute, predicate->value, question.cost);
}

}  // namespace dowser::observe

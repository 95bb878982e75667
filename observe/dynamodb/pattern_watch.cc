#include "observe/dynamodb/pattern_watch.h"

#include <algorithm>
#include <ctime>
#include <utility>

#include "absl/strings/str_format.h"
#include "emulator/dynamodb/limits.h"
#include "emulator/dynamodb/tables/rows.h"
#include "observe/dynamodb/records.h"

namespace dowser::observe {

namespace {

using dynamodb::AccessKind;
using dynamodb::Op;

}  // namespace

PatternWatch::PatternWatch(Tallies& tallies, const dynamodb::AccessPattern& pattern)
    : shape_(PatternShape(pattern)),
      is_filtered_(!pattern.filter.empty()),
      is_followed_(is_filtered_ || !pattern.index.empty()),
      is_projected_(!pattern.projection.empty()),
      tally_(tallies.Track(kAccessRecord, shape_)) {}

void PatternWatch::Add(const dynamodb::Access& access, ItemWatch& items) {
  ++count_;
  last_seen_ = std::time(nullptr);
  items_read_ += static_cast<int64_t>(access.items_read);
  Raise(max_items_read_, static_cast<int64_t>(access.items_read));
  items_returned_ += std::ssize(access.returned);
  bytes_ += static_cast<int64_t>(access.bytes);
  if (access.condition_failed) ++failed_conditions_;
  table_half_units_ += HalfUnits(access.capacity.table);
  for (size_t i = 0; i < access.capacity.indexes.size(); ++i) {
    if (i == index_half_units_.size()) {
      index_half_units_.push_back(&tally_.Counter("half_units:" + access.table->indexes[i].name));
    }
    *index_half_units_[i] += HalfUnits(access.capacity.indexes[i]);
  }
  if (access.kind >= AccessKind::kPut || !is_followed_) return;
  CountResults(access, items);
  if (!is_filtered_) return;
  CountQuestions(*access.filter, items);
  // Items that came from a file were never seen being written.
  if (!access.returned.empty()) items.NoteTypes(dynamodb::ItemOf(access.returned.front()));
}

void PatternWatch::Histogram::AddPage(size_t items, size_t bytes, bool is_last, Tally& tally) {
  items_ += items;
  bytes_ += bytes;
  if (!is_last) return;
  const int64_t size = SizeClass(ReadUnits(bytes_, dynamodb::Consistency::kStrong));
  const auto counter = [&](const char* what) {
    return &tally.Counter(absl::StrFormat("%s%s:%d", name_, what, size));
  };
  const auto [entry, is_new] = classes_.try_emplace(size);
  if (is_new) entry->second = {counter("s"), counter("_items"), counter("_bytes")};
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
  selections_.AddPage(access.returned.size(), bytes, is_last, tally_);
}

void PatternWatch::CountResults(const dynamodb::Access& access, ItemWatch& items) {
  const bool is_last = access.bytes < dynamodb::limits::kPageBytes;
  size_t bytes = 0;
  for (const store::Record* row : access.returned) bytes += dynamodb::SizeOfRow(row);
  results_.AddPage(access.returned.size(), bytes, is_last, tally_);
  if (is_projected_) CountSelection(access, is_last);
  if (!is_last) return;

  if (access.index == nullptr || access.returned.empty()) return;
  if (const int64_t collection = items.CollectionBytes(*access.returned.front()); collection > 0) {
    ++collections_;
    collection_bytes_ += collection;
    collection_half_units_ += HalfUnits(ReadUnits(collection, access.consistency));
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
    const ValueCost cost{&tally_.Counter("value_writes:" + name),
                         &tally_.Counter("value_half_units:" + name)};
    found = questions_.emplace(name, Question{0, &tally_.Counter("repeats:" + name), cost}).first;
  }
  Question& question = found->second;
  const uint64_t value = dynamodb::Fingerprint::Of(predicate->value.encoded());
  if (question.last_value == 0 || question.last_value == value) ++*question.repeats;
  question.last_value = value;
  items.Asked(predicate->attribute, predicate->value, question.cost);
}

}  // namespace dowser::observe

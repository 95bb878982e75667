#include "observe/dynamodb/sequence_watch.h"

#include <algorithm>

#include "observe/dynamodb/records.h"

namespace dowser::observe {
namespace {

constexpr int kSlotBits = 11;
constexpr size_t kWatchedResults = 100;  // Of one read.

// Accesses that may come between two that belong together, beyond those the results explain.
constexpr int32_t kInterruptions = 2;

std::span<const store::Record* const> WatchedRows(const dynamodb::Access& access) {
  return access.returned.first(std::min(access.returned.size(), kWatchedResults));
}

}  // namespace

void SequenceWatch::Add(const dynamodb::Access& access, const Origin& origin, PatternWatch& pattern,
                        int64_t now) {
  using dynamodb::AccessKind;
  if (slots_.empty()) slots_.resize(size_t{1} << kSlotBits);
  if (access.kind == AccessKind::kGet) {
    if (access.returned.empty()) return;
    Slot* slot = RecentlyRead(access, access.returned[0], now);
    if (slot == nullptr) {
      SlotOf(access.returned[0]) = {.row = access.returned[0], .was_known = origin.file.empty()};
    } else if (!std::exchange(slot->fetched, true)) {
      Count(*slot, access, origin, pattern);
    }
  } else if (IsRead(access.kind)) {
    if (pattern.is_followed()) return Watch(access, pattern, now);
    // The client now has these keys from the table.
    for (const store::Record* row : WatchedRows(access)) {
      if (Slot& slot = SlotOf(row); slot.row == row) slot.read = nullptr;
    }
  } else if (access.kind != AccessKind::kCheck && !access.condition_failed) {
    if (Slot* slot = RecentlyRead(access, access.before, now)) {
      NoteWrite(*slot, access, Count(*slot, access, origin, pattern), now);
      *slot = {};
    }
    // The new row may lie where one that was read has lain.
    if (Slot& slot = SlotOf(access.after); slot.row == access.after) slot = {};
  }
}

SequenceWatch::Slot& SequenceWatch::SlotOf(const store::Record* row) {
  return slots_[reinterpret_cast<uintptr_t>(row) * uint64_t{0x9E3779B97F4A7C15} >>
                (64 - kSlotBits)];
}

SequenceWatch::Slot* SequenceWatch::RecentlyRead(const dynamodb::Access& access,
                                                 const store::Record* row, int64_t now) {
  Slot& slot = SlotOf(row);
  const bool recent = slot.row == row && slot.read != nullptr && slot.table == access.table &&
                      now - slot.read_at <= 2 * slot.results + kInterruptions;
  return recent ? &slot : nullptr;
}

void SequenceWatch::Watch(const dynamodb::Access& access, PatternWatch& pattern, int64_t now) {
  if (access.index != nullptr && access.index == last_change_.index &&
      now - last_change_.at <= kInterruptions) {
    last_change_.tally->doubts += last_change_.items;
    last_change_ = {};
  }
  if (access.returned.empty() || access.count_only) return;
  const auto rows = WatchedRows(access);
  pattern.CountWatched(std::ssize(rows));
  for (const store::Record* row : rows) {
    Slot& slot = SlotOf(row);
    slot = {.row = row,
            .table = access.table,
            .read = &pattern,
            .read_at = now,
            .results = static_cast<int32_t>(access.returned.size()),
            .was_known = slot.row == row && slot.was_known};
  }
}

void SequenceWatch::NoteWrite(const Slot& slot, const dynamodb::Access& access,
                              Tally<SequenceRecord>* tally, int64_t now) {
  const dynamodb::IndexDefinition* index = access.table->FindIndex(slot.read->pattern().index);
  if (tally == nullptr || index == nullptr) return;
  if (slot.was_known) {
    ++tally->doubts;
    return;
  }
  const dynamodb::EntryChange& entry = access.entries[access.table->PositionOf(*index)];
  if (!entry.key_changed && entry.bytes_after > 0) return;
  const bool continues = last_change_.tally == tally && last_change_.at > slot.read_at;
  last_change_ = {tally, index, now, continues ? last_change_.items + 1 : 1};
}

Tally<SequenceRecord>* SequenceWatch::Count(const Slot& slot, const dynamodb::Access& access,
                                            const Origin& origin, PatternWatch& pattern) {
  const std::pair key(slot.read, &pattern);
  if (sequences_.size() >= kMaxSequences && !sequences_.contains(key)) return nullptr;
  Sequence& sequence = sequences_[key];
  if (sequence.tally == nullptr) {
    sequence.tally = &tallies_.Track<SequenceRecord>({slot.read->pattern(), pattern.pattern()});
  }
  Tally<SequenceRecord>& tally = *sequence.tally;
  ++tally.items;
  tally.askers.Note(origin);
  tally.half_units += HalfUnits(access.capacity.total());
  if (slot.read_at <= sequence.last_read_at) return &tally;
  sequence.last_read_at = slot.read_at;
  ++tally.reads;
  tally.results += std::min<int64_t>(slot.results, kWatchedResults);
  return &tally;
}

}  // namespace dowser::observe

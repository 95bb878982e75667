#include "observe/dynamodb/sequence_watch.h"

#include <algorithm>

#include "observe/dynamodb/records.h"

namespace dowser::observe {
namespace {

constexpr int kSlotBits = 11;
constexpr size_t kWatchedResults = 100;  // Of one read.

// Accesses that may come between two that belong together, beyond those the results explain.
constexpr int32_t kInterruptions = 4;

std::span<const store::Record* const> WatchedRows(const dynamodb::Access& access) {
  return access.returned.first(std::min(access.returned.size(), kWatchedResults));
}

}  // namespace

void SequenceWatch::Add(const dynamodb::Access& access, const Origin& origin, PatternWatch& pattern,
                        int64_t now) {
  using dynamodb::AccessKind;
  if (slots_.empty()) slots_.resize(size_t{1} << kSlotBits);
  if (access.kind == AccessKind::kGet) {
    Slot* slot = access.returned.empty() ? nullptr : RecentlyRead(access, access.returned[0], now);
    if (slot != nullptr && !std::exchange(slot->fetched, true))
      Count(*slot, access, origin, pattern);
  } else if (IsRead(access.kind)) {
    if (pattern.is_followed()) return Watch(access, pattern, now);
    // The client now has these keys from the table, as when a test empties it.
    for (const store::Record* row : WatchedRows(access)) {
      if (Slot& slot = SlotOf(row); slot.row == row) slot.read = nullptr;
    }
  } else if (access.kind != AccessKind::kCheck && !access.condition_failed) {
    Slot* slot = RecentlyRead(access, access.before, now);
    if (slot != nullptr) {
      Count(*slot, access, origin, pattern);
      *slot = {};
    }
    if (access.after != nullptr)
      SlotOf(access.after) = {access.after, access.table, slot ? 0 : now};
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
                      now - slot.read_at <= slot.patience;
  return recent ? &slot : nullptr;
}

void SequenceWatch::Watch(const dynamodb::Access& access, PatternWatch& pattern, int64_t now) {
  if (access.returned.empty() || access.count_only) return;
  const auto results = static_cast<int32_t>(access.returned.size());
  const auto rows = WatchedRows(access);
  const bool read_back = std::ranges::all_of(rows, [&](const store::Record* row) {
    const Slot& slot = SlotOf(row);
    return slot.row == row && slot.written_at > 0 &&
           now - slot.written_at <= results + kInterruptions;
  });
  pattern.CountWatched(std::ssize(rows), read_back);
  Slot watched{.table = access.table,
               .read = &pattern,
               .read_at = now,
               .patience = 2 * results + kInterruptions,
               .read_back = read_back};
  for (const store::Record* row : rows) {
    Slot& slot = SlotOf(row);
    watched.row = row;
    watched.written_at = read_back ? slot.written_at : 0;
    slot = watched;
  }
}

void SequenceWatch::Count(const Slot& slot, const dynamodb::Access& access, const Origin& origin,
                          PatternWatch& pattern) {
  const std::pair key(slot.read, &pattern);
  if (sequences_.size() >= kMaxSequences && !sequences_.contains(key)) return;
  Sequence& sequence = sequences_[key];
  if (sequence.tally == nullptr) {
    sequence.tally = &tallies_.Track<SequenceRecord>({slot.read->pattern(), pattern.pattern()});
  }
  Tally<SequenceRecord>& tally = *sequence.tally;
  ++tally.items;
  tally.askers.Note(origin);
  tally.half_units += HalfUnits(access.capacity.total());
  if (slot.read_at <= sequence.last_read_at) return;
  sequence.last_read_at = slot.read_at;
  if (slot.read_back) {
    ++tally.read_backs;
  } else {
    ++tally.reads;
  }
}

}  // namespace dowser::observe

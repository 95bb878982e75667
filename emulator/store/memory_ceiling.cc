#include "emulator/store/memory_ceiling.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "base/os/memory.h"

namespace dowser::store {
namespace {

// What a row may cost besides its bytes, and what an index entry may cost in all.
constexpr size_t kRowOverheadBytes = 128;
constexpr size_t kEntryBytes = 96;
// Measuring walks the allocator's free lists, so it waits until this share of the room is written.
constexpr size_t kMeasurementsToFill = 16;

size_t ceiling_bytes = 0;
size_t bytes_until_measured = 0;

bool IsTimeToMeasure(size_t growth) {
  growth += Table::TakeEntriesMade() * kEntryBytes;
  if (growth > bytes_until_measured) return true;
  bytes_until_measured -= growth;
  return false;
}

// Returns how much of the heap is then in use.
size_t DropIndexesDownTo(size_t wanted_bytes, size_t spared_entries) {
  size_t used = os::HeapBytes();
  while (used >= wanted_bytes && Table::DropStalestIndexes(spared_entries)) used = os::HeapBytes();
  bytes_until_measured = (ceiling_bytes - std::min(used, ceiling_bytes)) / kMeasurementsToFill;
  return used;
}

}  // namespace

void SetMemoryCeiling(size_t bytes) {
  ceiling_bytes = bytes;
  bytes_until_measured = 0;
}

void MakeRoom() {
  if (ceiling_bytes == 0 || !IsTimeToMeasure(0)) return;
  // An eighth is room for the next index; and however full, the latest ones keep an eighth.
  const size_t eighth = ceiling_bytes / 8;
  DropIndexesDownTo(ceiling_bytes - eighth, eighth / kEntryBytes);
}

absl::Status CheckRoomFor(std::span<const Change> changes) {
  size_t growth = 0;
  for (const Change& change : changes) {
    if (change.after)
      growth += change.after->key().size() + change.after->value().size() + kRowOverheadBytes;
  }
  return growth > 0 && IsTimeToMeasure(growth) ? CheckRoom() : absl::OkStatus();
}

absl::Status CheckRoom() {
  if (ceiling_bytes == 0 || DropIndexesDownTo(ceiling_bytes, 0) < ceiling_bytes)
    return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrFormat(
      "Dowser has reached its memory ceiling of %d MiB. Delete data, or raise --max-memory.",
      ceiling_bytes >> 20));
}

}  // namespace dowser::store

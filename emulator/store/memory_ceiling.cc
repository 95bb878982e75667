#include "emulator/store/memory_ceiling.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "base/os/memory.h"

namespace dowser::store {
namespace {

// What a row may cost besides its bytes, in the tree and its indexes.
constexpr size_t kRowOverheadBytes = 256;
// Measuring walks the allocator's free lists, so it waits until this share of the room is written.
constexpr size_t kMeasurementsToFill = 16;

size_t ceiling_bytes = 0;
size_t bytes_until_measured = 0;

}  // namespace

void SetMemoryCeiling(size_t bytes) {
  ceiling_bytes = bytes;
  bytes_until_measured = 0;
}

absl::Status CheckRoomFor(std::span<const Change> changes) {
  size_t growth = 0;
  for (const Change& change : changes) {
    if (change.after)
      growth += change.after->key().size() + change.after->value().size() + kRowOverheadBytes;
  }
  if (growth > bytes_until_measured) return CheckRoom();
  bytes_until_measured -= growth;
  return absl::OkStatus();
}

absl::Status CheckRoom() {
  if (ceiling_bytes == 0) return absl::OkStatus();
  const size_t used = std::min(os::HeapBytes(), ceiling_bytes);
  bytes_until_measured = (ceiling_bytes - used) / kMeasurementsToFill;
  if (used < ceiling_bytes) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrFormat(
      "Dowser has reached its memory ceiling of %d MiB. Delete data, or raise --max-memory.",
      ceiling_bytes >> 20));
}

}  // namespace dowser::store

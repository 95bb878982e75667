#pragma once

// Drops indexes, and then refuses writes, before the system would kill the process. Memory is the
// whole process's, so this is too. Used from the event loop alone.

#include <cstddef>
#include <span>

#include "absl/status/status.h"
#include "emulator/store/database.h"

namespace dowser::store {

// 0 is no ceiling.
void SetMemoryCeiling(size_t bytes);

// For the start of each request, since reads build indexes. It seldom has to measure.
void MakeRoom();

// Fails if the heap is past the ceiling even without indexes.
absl::Status CheckRoom();

// The same, unless `changes` only delete. It seldom has to measure.
absl::Status CheckRoomFor(std::span<const Change> changes);

}  // namespace dowser::store

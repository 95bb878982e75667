#pragma once

#include <cstddef>

namespace dowser::os {

// The machine's memory in bytes, or what the container or `ulimit -v` leaves if that is less.
size_t AvailableMemory();

// What this process has allocated and not freed.
size_t HeapBytes();

// Has the allocator keep the buffers of a large request for the next one. Taking fresh pages from
// the system would cost several times as much as the request itself.
void KeepFreedBuffers();

// Says that this thread is about to allocate so much in small pieces. Its heap then grows in one
// step, and not by a system call and a fault for each page.
void ExpectAllocations(size_t bytes);

// Gives the system back what has been freed, where the allocator would keep it.
void ReturnFreedMemory();

}  // namespace dowser::os

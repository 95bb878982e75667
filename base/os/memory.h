#pragma once

#include <cstddef>

namespace dowser::os {

// The machine's memory in bytes, or the container's limit if that is less.
size_t AvailableMemory();

// What this process has allocated and not freed; 0 where the allocator does not tell.
size_t HeapBytes();

}  // namespace dowser::os

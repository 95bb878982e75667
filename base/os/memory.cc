#include "base/os/memory.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#if defined(__GLIBC__)
#include <malloc.h>
#elif defined(__APPLE__)
#include <malloc/malloc.h>
#else
#error "The memory ceiling needs an allocator that tells its use: glibc's or macOS's."
#endif

#include "absl/strings/numbers.h"
#include "base/os/files.h"

namespace dowser::os {

size_t AvailableMemory() {
  size_t bytes = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const char* file :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (size_t limit = 0; absl::SimpleAtoi(ReadFile(file).value_or(""), &limit))
      bytes = std::min(bytes, limit);
  }
  // Code, stacks and the allocator's reserves take address space too.
  if (rlimit space{}; getrlimit(RLIMIT_AS, &space) == 0)
    bytes = std::min<rlim_t>(bytes, space.rlim_cur / 2);
  return bytes;
}

#ifdef __APPLE__

// This allocator needs neither.
void KeepFreedBuffers() {}
void ExpectAllocations(size_t /*bytes*/) {}

// A null zone stands for all zones.
void ReturnFreedMemory() { malloc_zone_pressure_relief(/*zone=*/nullptr, /*goal=*/0); }

size_t HeapBytes() {
  malloc_statistics_t heap{};
  malloc_zone_statistics(/*zone=*/nullptr, &heap);
  return heap.size_in_use;
}

#else

void KeepFreedBuffers() {
  // Enough for a page of 1 MB as JSON. Much more would also keep what building an index frees.
  constexpr int kLargestKeptBuffer = 4 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestKeptBuffer);
  mallopt(M_TRIM_THRESHOLD, 2 * kLargestKeptBuffer);
}

void ExpectAllocations(size_t bytes) {
  void* const room = std::malloc(bytes);
  void* pages = room;
  const size_t page = sysconf(_SC_PAGESIZE);
  if (room != nullptr && std::align(page, page, pages, bytes) != nullptr)
    madvise(pages, bytes / page * page, MADV_POPULATE_WRITE);
  std::free(room);
}

void ReturnFreedMemory() { malloc_trim(0); }

size_t HeapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

#endif

}  // namespace dowser::os

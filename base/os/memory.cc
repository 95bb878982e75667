#include "base/os/memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#ifdef __GLIBC__
#include <malloc.h>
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

void ReturnFreedMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

size_t HeapBytes() {
#ifdef __GLIBC__
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
#else
  return 0;
#endif
}

}  // namespace dowser::os

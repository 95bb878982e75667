#pragma once

// A file's nodes and their text stand in chunks that are freed together. Destroying each node by
// itself would be a tenth of a scan.

#include <cstddef>
#include <string_view>

#include "base/short_text.h"
#include "scan/languages/chunks.h"

namespace dowser::scan {

// Those of the file that this thread is parsing.
inline thread_local Chunks* node_memory = nullptr;

template <typename T>
struct NodeAllocator {
  using value_type = T;

  NodeAllocator() = default;
  template <typename Other>
  explicit NodeAllocator(NodeAllocator<Other> /*other*/) {}

  T* allocate(size_t count) { return static_cast<T*>(node_memory->Take(count * sizeof(T))); }
  void deallocate(T* /*memory*/, size_t /*count*/) {}
  void destroy(T* /*element*/) {}
  bool operator==(const NodeAllocator&) const = default;
};

// A copy of some text, in that memory.
class NodeText : public std::string_view {
 public:
  NodeText() = default;
  explicit NodeText(std::string_view text) : std::string_view(Copy(text)) {}

 private:
  static std::string_view Copy(std::string_view text) {
    constexpr size_t kAlignment = alignof(void*);
    if (text.empty()) return {};
    const size_t bytes = (text.size() + kAlignment - 1) / kAlignment * kAlignment;
    auto* copy = static_cast<char*>(node_memory->Take(bytes));
    CopyBytes(text, copy);
    return {copy, text.size()};
  }
};

}  // namespace dowser::scan

#pragma once

#include <array>
#include <cstddef>

#include "scan/languages/chunks.h"

namespace dowser::scan {

// What tree-sitter allocates from on this thread, which must have exactly one while it calls
// tree-sitter. Its end frees everything at once, so a tree need not be deleted node by node.
class ParserMemory {
 public:
  ParserMemory();
  ParserMemory(const ParserMemory&) = delete;
  ParserMemory& operator=(const ParserMemory&) = delete;
  ~ParserMemory();

 private:
  // Stands before the bytes that are handed out.
  struct alignas(std::max_align_t) Block {
    size_t size_class;
    Block* next_free;
  };

  static void* Allocate(size_t bytes);
  static void* AllocateZeros(size_t count, size_t bytes);
  static void* Reallocate(void* memory, size_t bytes);
  static void Free(void* memory);

  Block* NewBlock(size_t size_class);

  Chunks chunks_;
  // By size class. Recovery from syntax errors frees far more than it keeps.
  std::array<Block*, 64> free_{};
};

}  // namespace dowser::scan

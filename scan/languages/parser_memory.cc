#include "scan/languages/parser_memory.h"

#include <tree_sitter/api.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <utility>

namespace dowser::scan {
namespace {

// The sizes rise in equal steps as far as most nodes need, and then double.
constexpr size_t kStepBytes = 16;
constexpr size_t kEvenClasses = 16;
constexpr size_t kEvenBytes = kStepBytes * kEvenClasses;

size_t SizeClassOf(size_t bytes) {
  if (bytes <= kEvenBytes) return (bytes + kStepBytes - 1) / kStepBytes;
  return kEvenClasses + std::bit_width((bytes - 1) / kEvenBytes);
}

size_t BytesOf(size_t size_class) {
  if (size_class <= kEvenClasses) return size_class * kStepBytes;
  return kEvenBytes << (size_class - kEvenClasses);
}

thread_local ParserMemory* memory_of_thread = nullptr;

}  // namespace

ParserMemory::ParserMemory() {
  static std::once_flag installed;
  std::call_once(installed, ts_set_allocator, Allocate, AllocateZeros, Reallocate, Free);
  memory_of_thread = this;
}

ParserMemory::~ParserMemory() { memory_of_thread = nullptr; }

void* ParserMemory::Allocate(size_t bytes) {
  const size_t size_class = SizeClassOf(bytes);
  Block*& first_free = memory_of_thread->free_[size_class];
  if (first_free == nullptr) return memory_of_thread->NewBlock(size_class) + 1;
  return std::exchange(first_free, first_free->next_free) + 1;
}

void* ParserMemory::AllocateZeros(size_t count, size_t bytes) {
  return std::memset(Allocate(count * bytes), 0, count * bytes);
}

void* ParserMemory::Reallocate(void* memory, size_t bytes) {
  if (memory == nullptr) return Allocate(bytes);
  const size_t old_bytes = BytesOf((static_cast<Block*>(memory) - 1)->size_class);
  if (bytes <= old_bytes) return memory;
  void* larger = std::memcpy(Allocate(bytes), memory, old_bytes);
  Free(memory);
  return larger;
}

void ParserMemory::Free(void* memory) {
  if (memory == nullptr) return;
  Block* block = static_cast<Block*>(memory) - 1;
  block->next_free = std::exchange(memory_of_thread->free_[block->size_class], block);
}

ParserMemory::Block* ParserMemory::NewBlock(size_t size_class) {
  return new (chunks_.Take(sizeof(Block) + BytesOf(size_class))) Block{size_class};
}

}  // namespace dowser::scan

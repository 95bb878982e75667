#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace dowser::scan {

// Memory that is taken piece by piece, and freed all at once.
class Chunks {
 public:
  // REQUIRES: `bytes` is a multiple of the alignment that the pieces need.
  void* Take(size_t bytes) {
    if (unused_.size() < bytes) {
      const size_t size = std::max(bytes, std::min(kFirstBytes * (1 + chunks_.size()), kMostBytes));
      chunks_.push_back(std::make_unique_for_overwrite<std::byte[]>(size));
      unused_ = {chunks_.back().get(), size};
    }
    void* piece = unused_.data();
    unused_ = unused_.subspan(bytes);
    return piece;
  }

 private:
  static constexpr size_t kFirstBytes = 8 << 10;
  static constexpr size_t kMostBytes = 64 << 10;  // Small enough for malloc to keep and reuse.

  std::vector<std::unique_ptr<std::byte[]>> chunks_;
  std::span<std::byte> unused_;  // Of the last chunk.
};

}  // namespace dowser::scan

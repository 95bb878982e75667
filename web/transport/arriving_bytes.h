#pragma once

#include <algorithm>
#include <cstddef>

#include "base/limits.h"

namespace dowser::web {

// The bytes that one connection holds of requests which have not arrived whole. A small request
// always has room; beyond that, all connections share one limit. Used from the event loop alone.
class ArrivingBytes {
 public:
  ArrivingBytes() = default;
  ArrivingBytes(const ArrivingBytes&) = delete;
  ArrivingBytes& operator=(const ArrivingBytes&) = delete;
  ~ArrivingBytes() { ReleaseAll(); }

  // False, taking nothing, if there is no room.
  bool Take(size_t bytes) {
    const size_t growth = Excess(held_ + bytes) - Excess(held_);
    if (all_excess + growth > limits::kArrivingBytes) return false;
    all_excess += growth;
    held_ += bytes;
    return true;
  }

  void Release(size_t bytes) {
    all_excess -= Excess(held_) - Excess(held_ - bytes);
    held_ -= bytes;
  }

  void ReleaseAll() { Release(held_); }

 private:
  static size_t Excess(size_t bytes) { return bytes - std::min(bytes, limits::kHeaderBytes); }

  static inline size_t all_excess = 0;
  size_t held_ = 0;
};

}  // namespace dowser::web

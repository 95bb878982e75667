#pragma once

#include <cstddef>
#include <cstdint>
#include <variant>

#include "absl/container/flat_hash_map.h"

namespace dowser {

// Finds the commonest keys in bounded memory, by Misra and Gries's method: when there are too many
// keys, all counts go down. Counts are exact up to `capacity` different keys. Past that they may be
// too low by total / capacity, but are never too high. Each key may carry a `Note`.
template <typename Key, typename Note = std::monostate, typename Hash = absl::Hash<Key>>
class FrequentKeys {
 public:
  struct Entry {
    int64_t count = 0;
    Note note{};
  };

  explicit FrequentKeys(size_t capacity) : capacity_(capacity) {}

  // The entry is valid until the next call.
  Entry& Add(const Key& key, int64_t weight = 1) {
    if (entries_.size() > capacity_) {
      for (auto& [other, entry] : entries_) entry.count -= last_weight_;
      absl::erase_if(entries_, [](const auto& entry) { return entry.second.count <= 0; });
    }
    last_weight_ = weight;
    total_ += weight;
    Entry& entry = entries_[key];
    entry.count += weight;
    return entry;
  }

  int64_t total() const { return total_; }

  // At most one more than the capacity.
  const absl::flat_hash_map<Key, Entry, Hash>& entries() const { return entries_; }

 private:
  size_t capacity_;
  int64_t total_ = 0;
  int64_t last_weight_ = 0;
  absl::flat_hash_map<Key, Entry, Hash> entries_;
};

}  // namespace dowser

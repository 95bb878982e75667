#pragma once

// DynamoDB's capacity arithmetic, from sizes alone. The emulator reports these figures and advice
// predicts them, so neither computes a unit anywhere else.
// https://docs.aws.amazon.com/amazondynamodb/latest/developerguide/read-write-operations.html

#include <cstddef>

#include "absl/container/inlined_vector.h"

namespace dowser::dynamodb {

inline constexpr size_t kReadUnitBytes = 4096;
inline constexpr size_t kWriteUnitBytes = 1024;

enum class Consistency { kEventual, kStrong, kTransactional };

// `bytes` rounded up to whole read units; at least one.
size_t RoundedReadBytes(size_t bytes);

// One read of an item, or of a page of them. A read that finds nothing has zero bytes.
double ReadUnits(size_t bytes, Consistency consistency);

// The table's part of one write, for the larger of the item before and after.
double TableWriteUnits(size_t bytes, bool transactional);

// What one write does to one index.
struct EntryChange {
  size_t bytes_before = 0;  // Zero if the item was not in the index.
  size_t bytes_after = 0;   // Zero if it no longer is.
  bool key_changed = false;
  bool content_changed = false;
};

// The same inside a transaction as outside.
double IndexWriteUnits(const EntryChange& change);

// Units spent on one table and its indexes.
struct Capacity {
  double table = 0;
  absl::InlinedVector<double, 4> indexes;  // By position in the definition; may stop short.

  void AddToIndex(size_t position, double units);
  void Add(const Capacity& other);
  double total() const;
};

}  // namespace dowser::dynamodb

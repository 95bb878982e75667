#pragma once

#include <vector>

#include "absl/container/flat_hash_set.h"
#include "emulator/datastore/entities/keys.h"
#include "emulator/datastore/query/query_run.h"
#include "emulator/store/database.h"

namespace dowser::datastore {

// The keys that were looked up, found or not, and the ranges that queries scanned.
struct ReadSet {
  absl::flat_hash_set<Location> keys;
  std::vector<ScannedRange> ranges;

  bool empty() const { return keys.empty() && ranges.empty(); }
  void Add(ReadSet more);

  // Whether both may have read one entity. A range counts as all of its kind.
  bool Meets(const ReadSet& other) const;

  // Whether `change` could alter what was read.
  bool IsTouchedBy(const store::Change& change) const;
  bool IsTouchedBy(const std::vector<store::Change>& changes) const;
};

}  // namespace dowser::datastore

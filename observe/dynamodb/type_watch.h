#pragma once

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "emulator/dynamodb/observer.h"
#include "observe/dynamodb/partition_watch.h"
#include "observe/dynamodb/type_finder.h"
#include "observe/tallies.h"

namespace dowser::observe {

// The keys of one entity type in one definition of a table: its "dynamodb.key" records, and its
// partitions.
class TypeWatch {
 public:
  // `table` bears the name that the log has for it. It and `types` must outlive this.
  TypeWatch(Tallies& tallies, const dynamodb::TableDefinition& table, const TypeFinder& types,
            EntityName type);

  EntityName type() const { return type_; }

  // For every write that changes something, a test's own too.
  void StudyKeys(const dynamodb::Access& access, const Origin& origin);

  // The write stands for `weight` writes.
  void CountPartitions(const dynamodb::Access& access, const Origin& origin, int64_t weight);

  // For each set of indexes that an item can be in. One piece of code builds a type's keys, so a
  // few items show how.
  static constexpr int kStudiedItems = 16;
  // After so many writes, partition keys are sampled.
  static constexpr int64_t kUnsampledWrites = 100;
  static constexpr int64_t kSampleInterval = 8;

 private:
  Tallies& tallies_;
  const dynamodb::TableDefinition& table_;
  const TypeFinder& types_;
  const EntityName type_;
  std::vector<PartitionWatch> partitions_;
  int64_t writes_ = 0;
  uint32_t last_complete_ = UINT32_MAX;  // A key of `studied_` that needs no more items.
  dynamodb::Fingerprint dice_;
  absl::flat_hash_map<uint32_t, int> studied_;  // By a bit for each index.
};

}  // namespace dowser::observe

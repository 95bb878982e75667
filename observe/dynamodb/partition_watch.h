#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "absl/container/flat_hash_set.h"
#include "base/frequent_keys.h"
#include "emulator/dynamodb/observer.h"
#include "observe/dynamodb/type_finder.h"
#include "observe/tallies.h"
#include "suggest/dynamodb/workload.h"

namespace dowser::observe {

// Counts how the writes of one entity type spread over the partition keys of a table or a global
// index: a "dynamodb.partition" record.
class PartitionWatch {
 public:
  // `index` is null for the table. `types` must outlive this.
  PartitionWatch(Tallies& tallies, const dynamodb::TableDefinition& table,
                 const dynamodb::IndexDefinition* index, const TypeFinder& types, EntityName type);

  // The write stands for `weight` writes. REQUIRES: the table is defined as it was at construction.
  void Add(const dynamodb::Access& access, const Origin& origin, int64_t weight);

 private:
  static constexpr int kTable = -1;

  double UnitsOf(const dynamodb::Access& access) const;

  Tallies* tallies_;
  const TypeFinder* types_;
  PartitionRecord::Shape shape_;
  int position_;
  Tally<PartitionRecord>* tally_ = nullptr;
  int64_t hottest_ = 0;  // The most writes that any key has had.
  uint64_t hottest_key_ = 0;
  int64_t* hottest_writes_ = nullptr;
  // The writes of each key, noted with its distinct items.
  FrequentKeys<uint64_t, int64_t, std::identity> keys_{dynamodb::kManyValues - 1};
  absl::flat_hash_set<uint64_t, std::identity> items_;
};

}  // namespace dowser::observe

#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "emulator/dynamodb/observer.h"
#include "observe/dynamodb/pattern_watch.h"
#include "observe/tallies.h"

namespace dowser::observe {

// Sees what happens to an item just after an index or a filter returned it: the records
// "dynamodb.sequence". A row is immutable, so its address stands for one version of one item.
// Rows share a fixed number of slots, so a few are forgotten early.
class SequenceWatch {
 public:
  explicit SequenceWatch(Tallies& tallies) : tallies_(tallies) {}

  // `now` counts the accesses to the table. `pattern` must outlive this.
  void Add(const dynamodb::Access& access, const Origin& origin, PatternWatch& pattern,
           int64_t now);

  static constexpr size_t kMaxSequences = 10'000;

 private:
  struct Slot {
    const store::Record* row = nullptr;
    const dynamodb::TableDefinition* table = nullptr;
    int64_t written_at = 0;  // 0 if long ago, or by a write that an index read led to.
    PatternWatch* read = nullptr;
    int64_t read_at = 0;
    int32_t patience = 0;  // For how many accesses something still counts as following the read.
    bool read_back = false;
    bool fetched = false;
  };

  struct Sequence {
    Tally<SequenceRecord>* tally = nullptr;
    int64_t last_read_at = 0;
  };

  Slot& SlotOf(const store::Record* row);
  // Null unless a recent read returned the row.
  Slot* RecentlyRead(const dynamodb::Access& access, const store::Record* row, int64_t now);
  void Watch(const dynamodb::Access& access, PatternWatch& pattern, int64_t now);
  void Count(const Slot& slot, const dynamodb::Access& access, const Origin& origin,
             PatternWatch& pattern);

  Tallies& tallies_;
  std::vector<Slot> slots_;
  absl::flat_hash_map<std::pair<PatternWatch*, PatternWatch*>, Sequence> sequences_;
};

}  // namespace dowser::observe

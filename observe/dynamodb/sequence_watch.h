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

// Sees what happens to an item just after a Scan, an index or a filter returned it: the records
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
    PatternWatch* read = nullptr;
    int64_t read_at = 0;
    int32_t results = 0;
    bool fetched = false;
    bool was_known = false;  // The client had asked for it by its key before.
  };

  struct Sequence {
    Tally<SequenceRecord>* tally = nullptr;
    int64_t last_read_at = 0;
  };

  // A write that followed a read of an index, and changed its item's key there.
  struct IndexChange {
    Tally<SequenceRecord>* tally = nullptr;
    const dynamodb::IndexDefinition* index = nullptr;
    int64_t at = 0;
    int64_t items = 0;
  };

  Slot& SlotOf(const store::Record* row);
  // Null unless a recent read returned the row.
  Slot* RecentlyRead(const dynamodb::Access& access, const store::Record* row, int64_t now);
  void Watch(const dynamodb::Access& access, PatternWatch& pattern, int64_t now);
  void NoteWrite(const Slot& slot, const dynamodb::Access& access, Tally<SequenceRecord>* tally,
                 int64_t now);
  // Null past the limit.
  Tally<SequenceRecord>* Count(const Slot& slot, const dynamodb::Access& access,
                               const Origin& origin, PatternWatch& pattern);

  Tallies& tallies_;
  std::vector<Slot> slots_;
  IndexChange last_change_;
  absl::flat_hash_map<std::pair<PatternWatch*, PatternWatch*>, Sequence> sequences_;
};

}  // namespace dowser::observe

#pragma once

// What a table can keep up beside its rows: indexes and sums.

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "emulator/store/record.h"
#include "emulator/store/tree.h"

namespace dowser::store {

using Records = Tree<const Record>;

// ForEach, for a visit that reads the rows' values. They lie all over memory, so it is asked for
// each a few rows ahead.
template <typename Visit>
void ReadRows(const Records& rows, Visit visit) {
  constexpr int kRowsAhead = 8;
  auto ahead = rows.Seek({});
  for (int i = 0; i < kRowsAhead && ahead.valid(); ++i) ahead.Next();
  rows.ForEach([&](const Record& row) {
    if (ahead.valid()) {
      ahead->Prefetch();
      ahead.Next();
    }
    visit(row);
  });
}

// Says which entries follow from some rows. They depend on nothing but the rows.
class Derivation {
 public:
  virtual ~Derivation() = default;

  // Only reads `rows`, so any thread may call it.
  virtual Records EntriesOf(const Records& rows) const = 0;

  // Follows the change of one row. Either may be null.
  virtual void Update(const Record* before, const Record* after, Records& entries) const = 0;
};

// Its entries each stand for a row.
class Indexer : public Derivation {
 public:
  // No two rows may share a key.
  virtual void AppendEntryKeys(const Record& row, std::vector<std::string>& keys) const = 0;

  Records EntriesOf(const Records& rows) const final;
  void Update(const Record* before, const Record* after, Records& entries) const final;
};

// Its entries each hold the sum of what all rows give under one key.
class SumDerivation : public Derivation {
 public:
  using Amounts = std::array<int64_t, 4>;

  struct Share {
    std::string key;
    Amounts amounts;

    bool operator==(const Share&) const = default;
  };

  // REQUIRES: no amount is negative, and each share has a positive one.
  virtual void AppendShares(const Record& row, std::vector<Share>& shares) const = 0;

  static Amounts AmountsOf(const Record& entry);

  Records EntriesOf(const Records& rows) const final;
  void Update(const Record* before, const Record* after, Records& entries) const final;
};

}  // namespace dowser::store

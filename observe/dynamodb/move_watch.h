#pragma once

#include <array>
#include <cstdint>

#include "emulator/dynamodb/observer.h"
#include "observe/tallies.h"

namespace dowser::observe {

// Finds a delete and a put, close together and in either order, that only give an item a new key:
// the records "dynamodb.move". It holds on to the last few rows that came or went.
class MoveWatch {
 public:
  explicit MoveWatch(Tallies& tallies) : tallies_(tallies) {}

  // For every write that changes something. Each delete beside a put of another item, whether or
  // not it is a move, adds one to `exchanges`.
  void Add(const dynamodb::Access& access, const Origin& origin, int64_t& exchanges);

  // To be called when a table is defined, as it may take the address of an earlier one.
  void Forget() { recent_ = {}; }

 private:
  struct Half {
    store::RecordPtr row;
    const dynamodb::TableDefinition* table = nullptr;
    bool deleted = false;
    bool transactional = false;
    double units = 0;
  };

  bool CountIfMove(const Half& gone, const Half& come, const Origin& origin);

  Tallies& tallies_;
  std::array<Half, 3> recent_;
  size_t writes_ = 0;
  uint64_t last_content_ = 0;
};

}  // namespace dowser::observe

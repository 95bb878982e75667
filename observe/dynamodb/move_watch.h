#pragma once

#include <array>
#include <cstdint>

#include "emulator/dynamodb/observer.h"
#include "observe/dynamodb/type_finder.h"
#include "observe/tallies.h"

namespace dowser::observe {

// Finds a delete and a put, close together and in either order, that only give an item a new key:
// the records "dynamodb.move". It holds on to the last few rows that came or went.
class MoveWatch {
 public:
  // `table` bears the name that the log has for it. It and `types` must outlive this.
  MoveWatch(Tallies& tallies, const dynamodb::TableDefinition& table, const TypeFinder& types)
      : tallies_(tallies), table_(table), types_(types) {}

  // For every write that changes something.
  void Add(const dynamodb::Access& access, const Origin& origin, EntityName type);

  // To be called when the table is made anew.
  void Forget() { recent_ = {}; }

 private:
  struct Half {
    store::RecordPtr row;
    EntityName type = nullptr;
    uint64_t test = 0;  // A hash of its name.
    bool deleted = false;
    bool transactional = false;
    double units = 0;
  };

  bool CountIfMove(const Half& gone, const Half& come, const Origin& origin);

  Tallies& tallies_;
  const dynamodb::TableDefinition& table_;
  const TypeFinder& types_;
  std::array<Half, 3> recent_;
  size_t writes_ = 0;
};

}  // namespace dowser::observe

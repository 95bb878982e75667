#pragma once

#include <cstdint>
#include <vector>

#include "emulator/store/database.h"

namespace dowser::datastore {

enum class IdPolicy {
  kScattered,   // As production's: spread out, and below 2^53 so that JavaScript holds them.
  kSequential,  // 1, 2, 3.
};

// Hands out a project's ids during one request. Its state is rows of the project's database, so it
// is reset, restored and kept with the entities.
class IdAllocator {
 public:
  IdAllocator(const store::Database& database, IdPolicy policy)
      : database_(database), policy_(policy) {}

  // An id that has been neither handed out nor reserved.
  int64_t Next();

  // Adds what must be committed before any id from Next() is used.
  void AppendChanges(std::vector<store::Change>& changes) const;

  // The change that keeps `id` from being handed out.
  static store::Change Reserve(int64_t id);

 private:
  const store::Database& database_;
  IdPolicy policy_;
  uint64_t counter_ = 0;  // 0 until it has been read.
};

}  // namespace dowser::datastore

#pragma once

// Pessimistic locking. A transaction's read set is its locks, all shared; writes take effect at
// once on commit and so hold none. Therefore only a commit ever has to wait. Two courtesies keep
// contended entities moving: a transaction's first read waits behind a waiting commit that it would
// block, and then behind others that were held up so, which makes them take turns. A transaction
// that waits for its first read holds no lock, so that cannot deadlock.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/datastore/transactions/open_transactions.h"

namespace dowser::datastore {

class Locks {
 public:
  struct Write {
    std::string store_name;
    uint64_t transaction = 0;  // 0 if it is not part of one.
    std::vector<store::Change> changes;
  };

  enum class Outcome { kFree, kLocked, kDeadlock };

  explicit Locks(const Transactions& transactions) : transactions_(transactions) {}

  Outcome Check(const Write& write) const;

  // Notes that the request numbered `request` waits to make this write, or no longer does.
  void AddWaiter(uint64_t request, Write write) { waiters_[request] = std::move(write); }
  bool RemoveWaiter(uint64_t request) { return waiters_.erase(request) > 0; }

  // Whether a transaction should let others finish before it takes `reads` as its first locks.
  bool ShouldYield(std::string_view store_name, const ReadSet& reads) const;

 private:
  std::vector<uint64_t> HoldersAgainst(const Write& write) const;

  const Transactions& transactions_;
  std::map<uint64_t, Write> waiters_;
};

}  // namespace dowser::datastore

#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/time/time.h"
#include "emulator/dynamodb/observer.h"
#include "emulator/dynamodb/tables/table.h"

namespace dowser::dynamodb {

// Holds tables, global indexes and partitions to their throughput. Each has a balance of units that
// fills at its rate. An access is let through while all its balances are positive, and may take
// them below zero; so a global index that is in debt stops all writes to its table.
class Throttle {
 public:
  // Needs only the access's kind, index and rows.
  absl::Status Check(const Table& table, const Access& access, absl::Time now);
  void Spend(const Table& table, const Access& access, absl::Time now);

 private:
  struct Balance {
    double units;
    absl::Time time;
    absl::Time full;  // When it will be as if new, and may be forgotten.
  };
  struct Demand;

  static std::vector<Demand> DemandsOf(const Table& table, const Access& access);
  Balance& BalanceFor(const Demand& demand, absl::Time now);

  absl::flat_hash_map<std::string, Balance> balances_;
  size_t sweep_at_ = 0;
};

}  // namespace dowser::dynamodb

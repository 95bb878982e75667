#pragma once

#include <map>
#include <random>
#include <string>
#include <string_view>
#include <tuple>

#include "emulator/store/database.h"

namespace dowser::datastore {

// Old Datastore's eventual consistency, as Google's legacy emulator imitates it. Queries without an
// ancestor may miss the last write to an entity group, until chance, a strong read of the group or
// another write to it applies it. `store_name` is always that of a project's database.
class QueryLag {
 public:
  // `consistency` is the chance at each occasion.
  explicit QueryLag(double consistency) : consistency_(consistency) {}

  // For each change of a commit.
  void Add(std::string_view store_name, const store::Change& change);

  // Applies the writes to the group of this entity. `table` may be any of its namespace's.
  void CatchUp(std::string_view store_name, std::string_view table, std::string_view row_key);

  // `current` as such a query sees it.
  store::Database View(std::string_view store_name, store::Database current);

  // Applies all of one project's writes, or with "" everyone's.
  void Forget(std::string_view store_name);

 private:
  // The store name, the namespace's table prefix and the root's row key.
  using Group = std::tuple<std::string, std::string, std::string>;

  static Group GroupOf(std::string_view store_name, std::string_view table,
                       std::string_view row_key);
  bool Applies() { return static_cast<double>(dice_()) < consistency_ * 0x1p32; }

  double consistency_;
  std::mt19937 dice_;
  std::map<Group, store::Change> unapplied_;
};

}  // namespace dowser::datastore

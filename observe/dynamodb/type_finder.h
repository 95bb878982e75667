#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "emulator/dynamodb/values/value.h"
#include "emulator/store/record.h"
#include "observe/dynamodb/key_parts.h"
#include "suggest/advice_settings.h"
#include "suggest/dynamodb/table_definition.h"

namespace dowser::observe {

// The name of an entity type, or an empty one. Those of one TypeFinder are equal if their addresses
// are, and last as long as it does.
using EntityName = const std::string*;

// Tells the entity types of one table's items: by what dowser.yaml states, else by a type
// attribute, else by the labels in the table's key.
class TypeFinder {
 public:
  TypeFinder(const dynamodb::KeySchema& key, StatedTypes stated);
  TypeFinder(const TypeFinder&) = delete;
  TypeFinder& operator=(const TypeFinder&) = delete;

  EntityName TypeOf(const store::Record* row);
  EntityName none() const { return none_; }

  KeyContext ContextOf(dynamodb::Value item) const;

  // More types than this mean that what looked like a type is data. Further items have none.
  static constexpr size_t kMaxTypes = 100;

 private:
  struct Clues {
    dynamodb::Value type;
    size_t type_rank = SIZE_MAX;  // The position of its name in `type_attributes_`.
  };

  struct Known {
    EntityName name = nullptr;
    int64_t items = 0;
  };

  // REQUIRES: the key is overloaded.
  uint64_t OutlineOfKey(const store::Record& row) const;
  Known& Recall(uint64_t clue);
  Clues CluesIn(dynamodb::Value item) const;
  bool IsDoubtful(const Clues& clues) const;
  std::string NameFromLabels(dynamodb::Value item) const;
  EntityName Intern(std::string name);

  const dynamodb::KeySchema key_;
  const StatedTypes stated_;
  const bool has_labels_;
  std::vector<std::string_view> type_attributes_;  // The most trusted first.
  // For each first byte, a bit for each length of a name that may be a clue. Most names end here.
  std::array<uint32_t, 256> clue_lengths_{};
  std::set<std::string> names_{""};
  EntityName none_ = &*names_.begin();
  absl::flat_hash_map<uint64_t, Known> by_clue_;
  size_t best_rank_ = SIZE_MAX;  // Of any type attribute that an item has had.
};

}  // namespace dowser::observe

#pragma once

// Every write of an item, whichever operation asks for it, takes three steps: Locate, Prepare and
// Commit. Only the last changes anything.

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "emulator/dynamodb/engine/context.h"
#include "emulator/dynamodb/expressions/expression.h"

namespace dowser::dynamodb {

// What PartiQL's statements ask besides their conditions.
enum class Presence {
  kAny,
  kAbsent,    // An item that is there is a duplicate.
  kPresent,   // An absent item fails the condition.
  kOptional,  // An absent item passes it.
};

struct Write {
  AccessKind kind = AccessKind::kPut;  // Or kUpdate, kDelete, kCheck.
  std::string_view table_name;
  Value item;  // For a put the whole item, otherwise its key.
  Expression condition;
  Expression update;
  Presence presence = Presence::kAny;
  bool return_item_on_failure = false;
  bool transactional = false;

  // Set by Locate.
  const Table* table = nullptr;
  std::string key;

  // Set by Prepare. A check leaves the row as it is.
  store::RecordPtr before;
  store::RecordPtr after;

  size_t larger_size() const { return std::max(SizeOfRow(before.get()), SizeOfRow(after.get())); }

  // Covers what the request said.
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Write& write) {
    return Hash::combine(std::move(hash), write.kind, write.table_name, write.item.encoded(),
                         write.condition, write.update, write.presence);
  }
};

// Finds the table and the row key, and checks all that does not depend on the stored item.
absl::Status Locate(Context& context, Write& write);

// Reads the stored item, tests the condition and makes the new row.
absl::Status Prepare(Context& context, Write& write);

// Applies the writes together, and reports each. REQUIRES: no two are of the same item.
absl::Status Commit(Context& context, std::span<const Write> writes);

// Whether two of the located reads or writes are of the same item.
template <typename Located>
bool RepeatsAnItem(const Located& located) {
  absl::InlinedVector<std::pair<const Table*, std::string_view>, 32> items;
  for (const auto& one : located) {
    if (!one.key.empty()) items.emplace_back(one.table, one.key);
  }
  std::sort(items.begin(), items.end());
  return std::adjacent_find(items.begin(), items.end()) != items.end();
}

}  // namespace dowser::dynamodb

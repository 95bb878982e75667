#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "emulator/dynamodb/engine/key_conditions.h"
#include "emulator/dynamodb/expressions/expression.h"
#include "emulator/dynamodb/tables/table.h"
#include "emulator/store/record.h"
#include "suggest/dynamodb/access_pattern.h"
#include "suggest/dynamodb/capacity.h"
#include "suggest/dynamodb/table_definition.h"
#include "suggest/origin.h"

namespace dowser::dynamodb {

// One read or write of one table: a request, or one member of a batch or transaction. It holds
// users' data, and views that last only for the observer's call.
struct Access {
  std::string_view operation;  // A constant: the API's name for the request.
  AccessKind kind;
  const TableDefinition* table;
  const IndexDefinition* index = nullptr;

  std::span<const KeyPredicate> key_condition;  // Of a query.
  // Each may be null, or none.
  const Expression* filter = nullptr;  // Or a write's condition.
  const Expression* projection = nullptr;
  const Expression* update = nullptr;
  Consistency consistency = Consistency::kEventual;
  bool descending = false;
  bool limited = false;
  bool count_only = false;
  bool fetches = false;  // A local index did not hold all that was asked of it.

  std::span<const store::Record* const> returned;  // See tables/rows.h.
  std::string_view selected;                       // See Page::selected.
  const store::Record* before = nullptr;           // A write's row, before and after.
  const store::Record* after = nullptr;
  std::span<const EntryChange> entries;  // What a write did to each index, by position.
  size_t items_read = 0;
  size_t bytes = 0;  // Read, or of the larger of `before` and `after`.
  bool condition_failed = false;
  bool resumes = false;   // A read went on from an earlier page.
  bool has_more = false;  // It ended with a key to go on from.
  Capacity capacity;
};

AccessPattern PatternOf(const Access& access);

// A hash of a sequence. Names are short and every request has several, so it is all inline:
// std::hash alone would take half of what observing a request may cost.
class Fingerprint {
 public:
  static uint64_t Of(std::string_view text) {
    Fingerprint fingerprint;
    fingerprint.Add(text);
    return fingerprint.value();
  }

  void Add(uint64_t part) {
    const __uint128_t product = __uint128_t{value_ ^ part} * 0x9E3779B97F4A7C15;
    value_ = static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  }

  [[gnu::always_inline]] void Add(std::string_view text) {
    Add(text.size());
    for (; text.size() > 8; text.remove_prefix(8)) Add(Load<uint64_t>(text.data()));
    const char* const end = text.data() + text.size();
    if (text.size() >= 4) {
      Add(Load<uint32_t>(text.data()) << 32 | Load<uint32_t>(end - 4));
    } else if (!text.empty()) {
      Add(Load<uint8_t>(text.data()) << 16 | Load<uint8_t>(&text[text.size() / 2]) << 8 |
          Load<uint8_t>(end - 1));
    }
  }

  uint64_t value() const { return value_; }

 private:
  template <typename Word>
  static uint64_t Load(const char* bytes) {
    Word word;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }

  uint64_t value_ = 0x243F6A8885A308D3;
};

// Accesses to one table that have the same fingerprint have the same pattern.
uint64_t FingerprintOf(const Access& access);

// Is told what the service does, before the client is.
class Observer {
 public:
  virtual ~Observer() = default;

  // Comes before any access whose `table` is this one's definition; it may come again.
  virtual void TableDefined(const Table& table) = 0;

  virtual void TableCreated(const std::string& name, const Origin& origin) = 0;
  virtual void Accessed(const Access& access, const Origin& origin) = 0;
};

}  // namespace dowser::dynamodb

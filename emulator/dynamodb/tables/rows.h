#pragma once

// How items lie in the store. Rows are kept on disk, so their grammar may not change.
//
//   row key   := key(table)
//   row value := uint32 (the item's size as DynamoDB counts it, little-endian) item (see value.h)
//   entry key := key(index) hash(index name, row key) row-key
//   key       := hash(the partition key's pieces) piece+
//   piece     := ordered string (S and B; store/ordered_bytes.h) | ordered number (number.h)
//   hash      := 4 bytes, big-endian: the top 31 bits of 64-bit FNV-1a after MurmurHash3's
//   finaliser
//
// So a scan runs in hash order, and entries with equal index keys in an order that is fixed but,
// as in production, unrelated to their table keys.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include "emulator/dynamodb/values/value.h"
#include "emulator/store/record.h"
#include "suggest/dynamodb/table_definition.h"

namespace dowser::dynamodb {

inline constexpr size_t kKeyHashBytes = 4;

store::RecordPtr MakeRow(std::string_view key, Value item, size_t size);

// None and zero for no row.
inline Value ItemOf(const store::Record* row) {
  return row == nullptr ? Value() : Value(row->value().data() + sizeof(uint32_t));
}
inline size_t SizeOfRow(const store::Record* row) {
  uint32_t size = 0;
  if (row != nullptr) std::memcpy(&size, row->value().data(), sizeof size);
  return size;
}

inline Type TypeOf(const KeyAttribute& attribute) {
  if (attribute.type == 'S') return Type::kString;
  return attribute.type == 'N' ? Type::kNumber : Type::kBinary;
}

// The keys from `begin` up to, and not including, `end`.
struct KeyRange {
  std::string begin;
  std::string end;

  bool Contains(std::string_view key) const { return begin <= key && key < end; }
  auto operator<=>(const KeyRange&) const = default;
};

// One of `count` equal parts of the hash space.
KeyRange Segment(int64_t number, int64_t count);

// REQUIRES: the values are of ordered types.
void AppendKeyPiece(Value value, std::string& out);
std::string PartitionPrefix(std::span<const Value> values);

// The most bytes that the schema's attribute at `position` may hold.
size_t KeySizeLimit(const KeySchema& schema, size_t position);

// The item's key, or nothing if an attribute is absent, empty, too long or of another type.
std::string EncodeKey(const KeySchema& schema, Value item);

// The item's entry key, or nothing if the index leaves it out.
std::string EncodeEntryKey(const IndexDefinition& index, Value item, std::string_view row_key);

bool IsInIndex(const IndexDefinition& index, Value item);

// What the keys of all items with this item's partition key begin with. REQUIRES: it has a key.
std::string PartitionPrefixOf(const KeySchema& schema, Value item);

// Overwrites `out` with the values of the item's partition key, one after another as value.h
// encodes them. It is left empty where EncodeKey gives nothing.
void ReadPartitionValues(const KeySchema& schema, Value item, std::string& out);

// Appends a map of those of the item's attributes whose names are `wanted`, which is asked in the
// order of the names.
template <typename Wanted>
void AppendAttributes(Value item, Wanted wanted, std::string& out) {
  const size_t opened = OpenValue(Type::kMap, out);
  for (const Attribute attribute : item.attributes()) {
    if (wanted(attribute.name())) out += attribute.encoded();
  }
  CloseValue(opened, out);
}

// What the index holds of an item, made in `storage` unless that is the whole item.
Value IndexEntry(const TableDefinition& table, const IndexDefinition& index, Value item,
                 std::string& storage);

// The size of that, for a row that is in the index.
size_t SizeOfEntry(const TableDefinition& table, const IndexDefinition& index,
                   const store::Record& row);

// The item's attributes that are keys of the table or, if there is one, of the index.
Value KeyAttributes(const KeySchema& table_key, const IndexDefinition* index, Value item,
                    std::string& storage);

}  // namespace dowser::dynamodb

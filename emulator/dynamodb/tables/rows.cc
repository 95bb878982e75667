#include "emulator/dynamodb/tables/rows.h"

#include <array>

#include "absl/container/inlined_vector.h"
#include "emulator/dynamodb/limits.h"
#include "emulator/dynamodb/values/number.h"
#include "emulator/store/ordered_bytes.h"

namespace dowser::dynamodb {
namespace {

constexpr int kHashBits = 31;

std::array<char, kKeyHashBytes> BigEndian(uint64_t hash) {
  return {static_cast<char>(hash >> 24), static_cast<char>(hash >> 16),
          static_cast<char>(hash >> 8), static_cast<char>(hash)};
}

// Written out because stored keys depend on it, and library hashes change between versions.
std::array<char, kKeyHashBytes> StableHash(std::initializer_list<std::string_view> parts) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const std::string_view part : parts) {
    for (const char byte : part) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001B3;
  }
  hash = (hash ^ (hash >> 33)) * 0xFF51AFD7ED558CCD;
  hash = (hash ^ (hash >> 33)) * 0xC4CEB9FE1A85EC53;
  return BigEndian(hash >> (64 - kHashBits));
}

using KeyValues = absl::InlinedVector<Value, 2 * limits::kAttributesPerKeyPart>;

// Empty unless the item has a usable value for each of the schema's attributes.
KeyValues FindKeyValues(const KeySchema& schema, Value item) {
  KeyValues values;
  for (const KeyAttribute& attribute : schema.attributes) {
    const Value value = item.Find(attribute.name);
    if (!value.Is(TypeOf(attribute)) || value.payload().empty() ||
        value.payload().size() > KeySizeLimit(schema, values.size())) {
      return {};
    }
    values.push_back(value);
  }
  return values;
}

template <typename Wanted>
Value KeepAttributes(Value item, Wanted wanted, std::string& storage) {
  storage.clear();
  AppendAttributes(item, wanted, storage);
  return Value(storage.data());
}

}  // namespace

store::RecordPtr MakeRow(std::string_view key, Value item, size_t size) {
  const auto stored_size = static_cast<uint32_t>(size);
  const std::string_view head(reinterpret_cast<const char*>(&stored_size), sizeof stored_size);
  return store::Record::Row(key, head, item.encoded());
}

KeyRange Segment(int64_t number, int64_t count) {
  const auto start = [count](int64_t segment) {
    return std::string(BigEndian((segment << kHashBits) / count).data(), kKeyHashBytes);
  };
  return {start(number), start(number + 1)};
}

void AppendKeyPiece(Value value, std::string& out) {
  if (value.type() == Type::kNumber) return AppendOrderedNumber(value.payload(), out);
  store::AppendOrderedString(value.payload(), out);
}

std::string PartitionPrefix(std::span<const Value> values) {
  constexpr size_t kTypicalKeyBytes = 120;
  std::string prefix;
  prefix.reserve(kTypicalKeyBytes);
  prefix.resize(kKeyHashBytes);
  for (const Value value : values) AppendKeyPiece(value, prefix);
  const auto hash = StableHash({std::string_view(prefix).substr(kKeyHashBytes)});
  std::memcpy(prefix.data(), hash.data(), kKeyHashBytes);
  return prefix;
}

size_t KeySizeLimit(const KeySchema& schema, size_t position) {
  return position < schema.partition_count ? limits::kPartitionKeyBytes : limits::kSortKeyBytes;
}

std::string EncodeKey(const KeySchema& schema, Value item) {
  const KeyValues values = FindKeyValues(schema, item);
  if (values.empty()) return "";
  std::string key = PartitionPrefix({values.data(), schema.partition_count});
  for (size_t i = schema.partition_count; i < values.size(); ++i) AppendKeyPiece(values[i], key);
  return key;
}

std::string EncodeEntryKey(const IndexDefinition& index, Value item, std::string_view row_key) {
  std::string key = EncodeKey(index.key, item);
  if (!key.empty()) key.append(StableHash({index.name, row_key}).data(), kKeyHashBytes) += row_key;
  return key;
}

bool IsInIndex(const IndexDefinition& index, Value item) {
  return !FindKeyValues(index.key, item).empty();
}

std::string PartitionPrefixOf(const KeySchema& schema, Value item) {
  return PartitionPrefix({FindKeyValues(schema, item).data(), schema.partition_count});
}

void ReadPartitionValues(const KeySchema& schema, Value item, std::string& out) {
  out.clear();
  const KeyValues values = FindKeyValues(schema, item);
  if (values.empty()) return;
  for (size_t i = 0; i < schema.partition_count; ++i) out += values[i].encoded();
}

Value IndexEntry(const TableDefinition& table, const IndexDefinition& index, Value item,
                 std::string& storage) {
  if (index.projection == ProjectionType::kAll) return item;
  const auto projected = [&](std::string_view name) { return table.Projects(index, name); };
  return KeepAttributes(item, projected, storage);
}

size_t SizeOfEntry(const TableDefinition& table, const IndexDefinition& index,
                   const store::Record& row) {
  if (index.projection == ProjectionType::kAll) return SizeOfRow(&row);
  size_t size = 0;
  for (const Attribute attribute : ItemOf(&row).attributes()) {
    if (table.Projects(index, attribute.name())) {
      size += attribute.name().size() + SizeOf(attribute.value);
    }
  }
  return size;
}

Value KeyAttributes(const KeySchema& table_key, const IndexDefinition* index, Value item,
                    std::string& storage) {
  const auto is_key = [&](std::string_view name) {
    return table_key.Find(name) != nullptr ||
           (index != nullptr && index->key.Find(name) != nullptr);
  };
  return KeepAttributes(item, is_key, storage);
}

}  // namespace dowser::dynamodb

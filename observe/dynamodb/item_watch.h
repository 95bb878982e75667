#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/node_hash_map.h"
#include "emulator/dynamodb/observer.h"
#include "observe/dynamodb/type_finder.h"
#include "observe/tallies.h"

namespace dowser::observe {

// Where to count the writes that an index of only the items with one value would take.
struct ValueCost {
  int64_t* writes = nullptr;
  int64_t* half_units = nullptr;
};

// What the items of one table are like, and how writes change them: the records
// "dynamodb.attribute" and "dynamodb.write". From them advice prices indexes that do not exist.
class ItemWatch {
 public:
  ItemWatch(Tallies& tallies, std::string table) : tallies_(tallies), table_(std::move(table)) {}

  // For every write that changes something. Returns how many writes this one stands for in the
  // costlier counts: 1 at first, and later mostly 0, as they are sampled.
  int64_t Written(const dynamodb::Access& access, const Origin& origin, EntityName type);

  // A table of this name has been made anew.
  void ForgetCollections() { collection_bytes_.clear(); }

  // Counts the types in an item, which no sampling may miss.
  void NoteTypes(dynamodb::Value item);

  // A filter asked for this value: `cost` gets the writes to its items, past and to come.
  void Asked(std::string_view attribute, dynamodb::Value value, ValueCost cost);

  // The bytes written under the row's partition key, or 0 if that is not known.
  int64_t CollectionBytes(const store::Record& row) const;

  static constexpr int64_t kUnsampledWrites = 5000;
  static constexpr int64_t kSampleInterval = 32;
  static constexpr size_t kMaxAttributes = 500;
  static constexpr size_t kMaxWriteShapes = 500;
  static constexpr size_t kMaxShapedAttributes = 10'000;  // In all write shapes together.
  static constexpr size_t kMaxCollections = 4096;
  static constexpr size_t kMaxLayouts = 4096;
  static constexpr int kNotedOrigins = 16;  // Of each write shape.

 private:
  struct KnownValue {
    int64_t writes = 0;  // These two wait here until a filter asks for the value.
    int64_t half_units = 0;
    ValueCost asked;
  };

  struct KnownAttribute {
    std::string name;
    Tally<AttributeRecord>* tally = nullptr;
    absl::flat_hash_map<uint64_t, KnownValue, std::identity> values;  // By hash.
    // The encoded length and the size of recent values, which are dear to measure.
    std::array<std::pair<size_t, size_t>, 8> sizes;

    // With the name. Values of one type and encoded length count as equally large.
    int64_t BytesOf(dynamodb::Value value);
  };

  struct AttributeChange {
    KnownAttribute* attribute;
    dynamodb::Value before;
    dynamodb::Value after;
    bool kept;
  };

  struct WriteTally {
    Tally<WriteRecord>* counts;
    std::vector<int64_t*> attribute_bytes;  // Before and after, for each of `changes_`.
    int noted_origins = 0;
  };

  // Null past the limits.
  KnownAttribute* Find(std::string_view name);
  KnownAttribute* Track(std::string_view name);
  void ListChanges(const dynamodb::Access& access);
  WriteTally* FindWriteTally(const dynamodb::Access& access, EntityName type);
  void CountShape(const dynamodb::Access& access, const Origin& origin, EntityName type,
                  int64_t weight);
  void CountValue(KnownAttribute& attribute, dynamodb::Value value, int64_t half_units,
                  int64_t weight);

  Tallies& tallies_;
  const std::string table_;
  int64_t writes_ = 0;
  size_t shaped_attributes_ = 0;
  dynamodb::Fingerprint dice_;
  absl::node_hash_map<uint64_t, KnownAttribute, std::identity> attributes_;  // By name's hash.
  absl::flat_hash_set<uint64_t> layouts_;
  absl::flat_hash_map<uint64_t, WriteTally> write_shapes_;
  absl::flat_hash_map<uint32_t, int64_t> collection_bytes_;
  std::vector<AttributeChange> changes_;  // Of the write being counted.
};

}  // namespace dowser::observe

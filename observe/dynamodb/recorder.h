#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "emulator/dynamodb/observer.h"
#include "observe/dynamodb/item_watch.h"
#include "observe/dynamodb/move_watch.h"
#include "observe/dynamodb/partition_watch.h"
#include "observe/dynamodb/pattern_watch.h"
#include "observe/dynamodb/records.h"
#include "observe/dynamodb/sequence_watch.h"
#include "observe/tallies.h"

namespace dowser::observe {

// Counts what DynamoDB's clients do in the shape log, as docs/shape-log.md describes. Tables of the
// same name count as one. Hashes of keys and values stay in memory, in bounded numbers.
class DynamoDbRecorder : public dynamodb::Observer {
 public:
  explicit DynamoDbRecorder(Tallies& tallies)
      : tallies_(tallies), sequences_(tallies), moves_(tallies) {}

  // For a table that a CloudFormation template defines. It is logged once the table is seen.
  void NoteResource(const ResourceRecord::Shape& resource) {
    resources_[resource.table] = resource;
  }

  void TableDefined(const dynamodb::Table& defined) override;
  void TableCreated(const std::string& name, const Origin& origin) override;
  void Accessed(const dynamodb::Access& access, const Origin& origin) override;

  // Of this run.
  double read_units() const { return read_units_; }
  double write_units() const { return write_units_; }

  static constexpr size_t kMaxTables = 10'000;
  // For each table. So many patterns mean that attribute names are data, so further ones are
  // counted without them.
  static constexpr size_t kMaxPatterns = 500;

 private:
  // Of one definition of a table.
  struct TableWatch {
    Tally<TableRecord>* tally = nullptr;
    ItemWatch* items = nullptr;
    int64_t accesses = 0;
    std::vector<PartitionWatch> partitions;
    std::map<dynamodb::AccessPattern, PatternWatch> patterns;
    absl::flat_hash_map<uint64_t, PatternWatch*> by_fingerprint;
  };

  // Null past kMaxTables.
  TableWatch* Watch(const dynamodb::TableDefinition& definition);
  PatternWatch& CountPattern(const dynamodb::Access& access, const Origin& origin,
                             TableWatch& table);

  Tallies& tallies_;
  std::map<dynamodb::TableDefinition, TableWatch> tables_;
  std::map<std::string, ResourceRecord::Shape> resources_;  // By name.
  std::map<std::string, ItemWatch> items_;                  // By name.
  absl::flat_hash_map<const dynamodb::TableDefinition*, TableWatch*> by_address_;
  const dynamodb::TableDefinition* last_address_ = nullptr;
  TableWatch* last_table_ = nullptr;
  SequenceWatch sequences_;
  MoveWatch moves_;
  KeyOwners key_owners_;
  double read_units_ = 0;
  double write_units_ = 0;
};

}  // namespace dowser::observe

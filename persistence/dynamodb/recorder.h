#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "emulator/dynamodb/observer.h"
#include "persistence/shape_log.h"

namespace dowser::persistence {

// Counts DynamoDB's tables and access patterns in the shape log, as the records "dynamodb.table"
// and "dynamodb.access" that docs/dynamodb.md describes.
class DynamoDbRecorder : public dynamodb::Observer {
 public:
  explicit DynamoDbRecorder(ShapeLog& log) : log_(log) {}

  void TableDefined(const dynamodb::TableDefinition& definition) override;
  void Accessed(const dynamodb::Access& access) override;

  // Of this run.
  double read_units() const { return read_units_; }
  double write_units() const { return write_units_; }

  static constexpr size_t kMaxTables = 10'000;
  // For each table. So many patterns mean that attribute names are data, so further ones are
  // counted without them.
  static constexpr size_t kMaxPatterns = 500;

 private:
  struct PatternTally {
    explicit PatternTally(Tally& record);
    void Add(const dynamodb::Access& access);

    Tally& tally;
    int64_t& count;
    int64_t& last_seen;
    int64_t& items_read;
    int64_t& max_items_read;
    int64_t& items_returned;
    int64_t& bytes;
    int64_t& failed_conditions;
    int64_t& table_half_units;
    std::vector<int64_t*> index_half_units;  // By position; each is made on first use.
  };

  struct TableTally {
    dynamodb::TableDefinition definition;
    Tally* tally = nullptr;
    absl::flat_hash_map<dynamodb::AccessPattern, PatternTally> patterns;
  };

  ShapeLog& log_;
  absl::flat_hash_map<std::string, TableTally> tables_;
  dynamodb::AccessPattern pattern_;  // Of the access being recorded.
  double read_units_ = 0;
  double write_units_ = 0;
};

}  // namespace dowser::persistence

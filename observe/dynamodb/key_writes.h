#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "base/frequent_keys.h"
#include "emulator/dynamodb/observer.h"

namespace dowser::observe {

// Counts this run's writes by partition key, and passes all that it sees on to another observer.
// The keys, as ReadPartitionValues gives them, are users' data, so they stay in memory.
class KeyWrites final : public dynamodb::Observer {
 public:
  static constexpr size_t kMaxKeys = 1024;  // For each table and index.
  static constexpr size_t kMaxTables = 1000;

  using Summary = FrequentKeys<std::string>;

  // `next` must outlive this.
  explicit KeyWrites(dynamodb::Observer& next) : next_(next) {}

  void TableDefined(const dynamodb::Table& table) override { next_.TableDefined(table); }
  void TableCreated(const std::string& name, const Origin& origin) override {
    next_.TableCreated(name, origin);
  }
  void Accessed(const dynamodb::Access& access, const Origin& origin) override;

  // `index` is empty for the table itself. Null if no write was counted.
  const Summary* Find(std::string_view table, std::string_view index) const;

 private:
  using ByIndex = absl::flat_hash_map<std::string, Summary>;

  static Summary& SummaryOf(ByIndex& summaries, const std::string& index);
  void CountIndexWrite(const dynamodb::Access& access, const dynamodb::IndexDefinition& index,
                       Summary& summary);

  dynamodb::Observer& next_;
  absl::flat_hash_map<std::string, ByIndex> tables_;
  std::string key_;
  std::string old_key_;
};

}  // namespace dowser::observe

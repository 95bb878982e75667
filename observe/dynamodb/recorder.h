#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "emulator/dynamodb/observer.h"
#include "observe/dynamodb/records.h"
#include "observe/dynamodb/table_watch.h"
#include "observe/tallies.h"
#include "suggest/advice_settings.h"

namespace dowser::observe {

// Counts what DynamoDB's clients do in the shape log, as docs/formats.md describes. Tables of the
// same name or family count as one. Hashes of keys and values stay in memory, in bounded numbers.
class DynamoDbRecorder : public dynamodb::Observer {
 public:
  // Of the settings it uses the entity types.
  explicit DynamoDbRecorder(Tallies& tallies, AdviceSettings settings = {})
      : tallies_(tallies), settings_(std::move(settings)), sequences_(tallies) {}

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

 private:
  // As the log has it: under its family's name, if it has one.
  dynamodb::TableDefinition Logged(const dynamodb::TableDefinition& definition) const;

  // Null past kMaxTables.
  TableWatch* Watch(const dynamodb::TableDefinition& definition);

  Tallies& tallies_;
  const AdviceSettings settings_;
  std::map<dynamodb::TableDefinition, std::optional<TableWatch>> tables_;
  std::map<std::string, ResourceRecord::Shape> resources_;  // By name.
  std::map<std::string, ItemWatch> items_;                  // By logged name.
  absl::flat_hash_map<const dynamodb::TableDefinition*, TableWatch*> by_address_;
  const dynamodb::TableDefinition* last_address_ = nullptr;
  TableWatch* last_table_ = nullptr;
  SequenceWatch sequences_;
  double read_units_ = 0;
  double write_units_ = 0;
};

}  // namespace dowser::observe

#include "observe/dynamodb/folding.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "suggest/dynamodb/table_family.h"

namespace dowser::observe {
namespace {

using dynamodb::AccessPattern;
using dynamodb::TableDefinition;
using Renaming = std::map<std::string, std::string>;

// So many tables that differ only in a number at the end are counted off by the tests.
constexpr size_t kLeastNumberedTables = 3;

TableDefinition AsSibling(TableDefinition table) {
  table.name = WithKeyNames(dynamodb::WithoutLastPart(table.name), table.key);
  return table;
}

// The family of each table that has one.
Renaming FamiliesOf(const RecordTable<TableRecord>& tables) {
  std::map<TableDefinition, size_t> numbered;
  for (const auto& [table, counts] : tables) {
    if (!table.name.empty() && absl::ascii_isdigit(table.name.back())) ++numbered[AsSibling(table)];
  }
  Renaming families;
  for (const auto& [table, counts] : tables) {
    const std::string family = dynamodb::WithoutRandomParts(table.name);
    const TableDefinition sibling = AsSibling(table);
    if (dynamodb::IsFamilyName(table.name)) {
      families[table.name] = table.name;
    } else if (dynamodb::IsFamilyName(family)) {
      families[table.name] = WithKeyNames(family, table.key);
    } else if (tables.contains(sibling) || numbered[sibling] >= kLeastNumberedTables) {
      families[table.name] = sibling.name;
    }
  }
  return families;
}

Renaming TableNamesOf(const RecordTable<TableRecord>& tables) {
  Renaming names = FamiliesOf(tables);
  std::map<std::string, std::set<std::string>> members;
  std::map<std::string, std::set<std::string>> namesakes;
  for (const auto& [table, counts] : tables) {
    const auto found = names.find(table.name);
    if (found == names.end()) continue;
    const std::string& family = found->second;
    if (!dynamodb::IsFamilyName(table.name)) members[family].insert(table.name);
    for (const auto& [name, time] : counts.names) members[family].insert(name);
    namesakes[std::string(dynamodb::WithoutKeyNames(family))].insert(family);
  }
  for (auto& [table, name] : names) {
    const std::string short_name(dynamodb::WithoutKeyNames(name));
    if (members[name].size() == 1) {
      name = *members[name].begin();
    } else if (namesakes[short_name].size() == 1) {
      name = short_name;
    }
  }
  return names;
}

class Folder {
 public:
  explicit Folder(const LogRecords& records) : names_(TableNamesOf(records.Of<TableRecord>())) {
    for (const auto& [logged, counts] : records.Of<AccessRecord>()) {
      AccessPattern request = logged.WithoutTypes();
      Rename(request.table);
      types_[request].insert(logged.types);
    }
  }

  void Fold(TableDefinition& table) const { Rename(table.name); }
  void Fold(auto& shape) const { Rename(shape.table); }

  void Fold(PartitionRecord::Shape& partition) const {
    Rename(partition.table);
    partition.look = 0;
  }

  void Fold(SequenceRecord::Shape& sequence) const {
    Fold(sequence.read);
    Fold(sequence.then);
  }

  void Fold(AccessPattern& pattern) const {
    Rename(pattern.table);
    const auto found = types_.find(pattern.WithoutTypes());
    if (found == types_.end()) return;
    // Without a filter, it is the values in the key that choose the types.
    if (!pattern.types.empty() && pattern.filter.empty()) return;
    for (const std::vector<std::string>& types : found->second) {
      if (std::ranges::includes(types, pattern.types)) pattern.types = types;
    }
  }

 private:
  void Rename(std::string& table) const {
    if (const auto found = names_.find(table); found != names_.end()) table = found->second;
  }

  const Renaming names_;
  std::map<AccessPattern, std::set<std::vector<std::string>>> types_;
};

template <typename... Records>
LogRecords FoldEach(const LogRecords& records) {
  const Folder folder(records);
  LogRecords folded;
  const auto fold = [&]<typename Record>(const RecordTable<Record>& table) {
    for (const auto& [logged, tally] : table) {
      typename Record::Shape shape = logged;
      folder.Fold(shape);
      folded.Of<Record>()[shape].Merge(tally);
    }
  };
  (fold(records.Of<Records>()), ...);
  folded.Of<CreationRecord>() = records.Of<CreationRecord>();
  return folded;
}

}  // namespace

LogRecords FoldDynamoDbRecords(const LogRecords& records) {
  return FoldEach<AccessRecord, AttributeRecord, KeyRecord, MoveRecord, PartitionRecord,
                  ResourceRecord, SequenceRecord, TableRecord, WriteRecord>(records);
}

}  // namespace dowser::observe

#include "persistence/production/exported_tables.h"

#include <algorithm>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/messages.h"
#include "base/text.h"
#include "suggest/dynamodb/table_family.h"

namespace dowser::persistence {
namespace {

using ExportedTables = std::map<std::string, ExportedTable>;

bool HaveSameKeys(const dynamodb::TableDefinition& a, const dynamodb::TableDefinition& b) {
  return a.key == b.key && a.indexes.size() == b.indexes.size() &&
         std::ranges::all_of(a.indexes, [&](const dynamodb::IndexDefinition& index) {
           const dynamodb::IndexDefinition* other = b.FindIndex(index.name);
           return other != nullptr && other->key == index.key;
         });
}

// Deployments add a stage to a table's name, so its keys may have to tell. Empty if none does.
std::string TestedName(const std::string& name, const ExportedTables& exported,
                       const dynamodb::Workload& tested) {
  if (tested.contains(name)) return name;
  const dynamodb::TableDefinition& described = exported.at(name).definition;
  std::vector<std::string> by_name;
  std::vector<std::string> by_keys;
  for (const auto& [other, table] : tested) {
    if (exported.contains(other)) continue;
    const bool has_its_key = described.name.empty() || described.key == table.definition.key;
    if (has_its_key && (absl::StrContains(name, other) ||
                        MatchesWildcards(dynamodb::WithoutKeyNames(other), name)))
      by_name.push_back(other);
    // A bare `id` is the key of too many tables.
    if (!described.indexes.empty() && HaveSameKeys(described, table.definition))
      by_keys.push_back(other);
  }
  if (by_name.size() == 1) return by_name[0];
  return by_keys.size() == 1 ? by_keys[0] : "";
}

// Where production does not tell the key condition, it has at least the partition key.
void AddExportedPattern(dynamodb::AccessPattern pattern, const Occurrences& seen,
                        dynamodb::TableWorkload& table) {
  const dynamodb::IndexDefinition* index = table.definition.FindIndex(pattern.index);
  if (index == nullptr && !pattern.index.empty()) return;
  const dynamodb::KeySchema& key = index == nullptr ? table.definition.key : index->key;
  pattern.table = table.definition.name;
  if (pattern.kind != dynamodb::AccessKind::kQuery) {
    pattern.key.clear();
  } else if (pattern.key.empty() || !std::ranges::all_of(pattern.key, [&](auto& use) {
               return key.Find(use.attribute);
             })) {
    pattern.key.clear();
    for (const dynamodb::KeyAttribute& part : key.partition())
      pattern.key.push_back({part.name, "="});
  }
  // The tests' counts go with their sizes.
  const auto is_same = [&](const auto& entry) { return entry.first.WithoutTypes() == pattern; };
  if (std::ranges::any_of(table.patterns, is_same)) return;
  dynamodb::PatternStats& stats = table.patterns[pattern];
  stats.count = static_cast<double>(seen.count);
  stats.last_seen = seen.last_seen;
}

void AddExportedTable(const ExportedTable& exported, dynamodb::TableWorkload& table,
                      TableScale& scale) {
  if (exported.items > 0) {
    scale.items = exported.items;
    scale.bytes = exported.bytes;
  }
  double reads = 0;
  for (const auto& [index, rate] : exported.reads) reads += rate;
  if (reads > 0) scale.reads_per_second = reads;
  if (const auto writes = exported.writes.find("");
      writes != exported.writes.end() && writes->second > 0)
    scale.writes_per_second = writes->second;

  for (const auto& [pattern, seen] : exported.patterns) AddExportedPattern(pattern, seen, table);
  for (const auto& [index, rate] : exported.reads) {
    const bool is_explained = std::ranges::any_of(
        table.patterns,
        [&, &index = index](const auto& entry) { return entry.first.index == index; });
    if (rate == 0 || index.empty() || is_explained) continue;
    dynamodb::AccessPattern unknown{"Query", dynamodb::AccessKind::kQuery, "", index};
    unknown.WithholdNames();
    AddExportedPattern(unknown, {.count = 1}, table);
  }
}

}  // namespace

absl::Status AddExportedTables(const ExportedTables& tables, Evidence& evidence) {
  std::map<std::string, std::string> tested_names;
  for (const auto& [name, table] : tables)
    tested_names[name] = TestedName(name, tables, evidence.dynamodb);
  std::vector<std::string> unknown;
  for (const auto& [name, exported] : tables) {
    std::string own = tested_names[name];
    if (std::ranges::count(tested_names, own, [](auto& entry) { return entry.second; }) > 1)
      own.clear();
    if (own.empty() && exported.definition.name.empty()) {
      unknown.push_back(name);
      continue;
    }
    if (own.empty()) {
      own = name;
      evidence.dynamodb[own].definition = exported.definition;
    }
    if (own != name)
      Say(Printable(absl::StrFormat("took production's table %s for the tests' %s", name, own)));
    TableScale scale = evidence.settings.ScaleOf(own);
    AddExportedTable(exported, evidence.dynamodb[own], scale);
    evidence.settings.tables[own] = scale;
    for (const auto& [what, source] : exported.sources)
      evidence.from_production[own].insert(source);
  }
  if (unknown.empty()) return absl::OkStatus();
  const std::string message = Printable(absl::StrFormat(
      "no test uses production's %s; add what `aws dynamodb describe-table` prints to --production",
      absl::StrJoin(unknown, ", ")));
  if (unknown.size() == tables.size()) return absl::InvalidArgumentError(message);
  Say("warning: " + message);
  return absl::OkStatus();
}

}  // namespace dowser::persistence

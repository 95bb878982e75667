// The part of ConsoleBackend that reads DynamoDB's tables.

#include <algorithm>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "base/views.h"
#include "emulator/dynamodb/accounts.h"
#include "emulator/dynamodb/engine/catalogue.h"
#include "emulator/dynamodb/limits.h"
#include "emulator/dynamodb/partiql/key_ranges.h"
#include "emulator/dynamodb/tables/rows.h"
#include "emulator/dynamodb/tables/table_writer.h"
#include "observe/dynamodb/key_writes.h"
#include "server/control/console_backend.h"

namespace dowser::server {
namespace {

constexpr size_t kPartitionKeysListed = 20;

using CountsByKey = absl::flat_hash_map<std::string, int64_t>;

// Fails unless the table has `index`, or that is empty.
absl::StatusOr<dynamodb::Table> StoredTable(const store::Database& account, std::string_view name,
                                            std::string_view index) {
  const store::Record* stored = account.FindRow(dynamodb::Catalogue::kTablesTable, name);
  if (stored == nullptr) return absl::NotFoundError("no such table: " + std::string(name));
  ASSIGN_OR_RETURN(dynamodb::Table table, dynamodb::ParseStoredForm(stored->value()));
  if (index.empty() || table.definition.FindIndex(index) != nullptr) return table;
  return absl::NotFoundError("no such index: " + std::string(index));
}

observe::KeyWrites::Summary CountItems(const store::Table* rows,
                                       const dynamodb::TableDefinition& table,
                                       const dynamodb::IndexDefinition* index) {
  observe::KeyWrites::Summary counts;
  if (rows == nullptr) return counts;
  std::string key;
  rows->rows().ForEach([&](const store::Record& row) {
    const dynamodb::Value item = dynamodb::ItemOf(&row);
    if (index != nullptr && !IsInIndex(*index, item)) return;
    key.clear();
    observe::AppendPartitionValues(index == nullptr ? table.key : index->key, item, key);
    ++counts.total;
    ++counts.by_key[key];
  });
  return counts;
}

JsonText KeyCountJson(const CountsByKey::value_type* entry) {
  const auto text = [](dynamodb::Value value) {
    if (!value.Is(dynamodb::Type::kBinary)) return JsonText(value.payload());
    return JsonText(absl::Base64Escape(Absl(value.payload())));
  };
  return JsonText::Object(
      {{"key", JsonText::Array(dynamodb::Sequence<dynamodb::Value>(entry->first), text)},
       {"count", entry->second}});
}

JsonText TopKeysJson(const observe::KeyWrites::Summary& counts) {
  std::vector<const CountsByKey::value_type*> top;
  top.reserve(counts.by_key.size());
  for (const auto& entry : counts.by_key) top.push_back(&entry);
  const auto listed = static_cast<ptrdiff_t>(std::min(top.size(), kPartitionKeysListed));
  std::partial_sort(top.begin(), top.begin() + listed, top.end(), [](const auto* a, const auto* b) {
    return a->second != b->second ? a->second > b->second : a->first < b->first;
  });
  top.resize(listed);
  return JsonText::Object({{"total", counts.total}, {"top", JsonText::Array(top, KeyCountJson)}});
}

std::vector<std::string> ReasonsFor(const dynamodb::ReadPlan& plan) {
  const std::string source =
      plan.index == nullptr ? "the table " + plan.table->name() : "the index " + plan.index->name;
  if (!plan.key_condition.empty()) {
    const auto name = [](std::string* out, const auto& test) { *out += test.attribute; };
    return {absl::StrFormat("It reads %s of %s, chosen by %s.",
                            Counted(std::ssize(plan.ranges), "key range", "key ranges"), source,
                            absl::StrJoin(plan.key_condition, " and ", name)),
            "Any other condition filters items after they have been read and charged."};
  }
  const auto name = [](std::string* out, const auto& part) { *out += part.name; };
  return {absl::StrFormat("It reads, and is charged for, all of %s.", source),
          absl::StrFormat("A query needs = or IN on %s, or an index with another partition key.",
                          absl::StrJoin(plan.key().partition(), " and ", name))};
}

}  // namespace

const store::Database& ConsoleBackend::Account() const {
  return store_.Read(dynamodb::StoreNameOf(""));
}

JsonText ConsoleBackend::TablesJson() const {
  std::vector<JsonText> tables;
  if (const store::Table* definitions = Account().FindTable(dynamodb::Catalogue::kTablesTable)) {
    definitions->rows().ForEach([&](const store::Record& definition) {
      const store::Table* rows = Account().FindTable(definition.key());
      tables.push_back(JsonText::Object(
          {{"table", definition.key()}, {"count", rows == nullptr ? 0 : rows->rows().size()}}));
    });
  }
  return JsonText::Array(tables);
}

ConsoleBackend::Json ConsoleBackend::KeySpread(std::string_view table, std::string_view index) {
  ASSIGN_OR_RETURN(const dynamodb::Table stored, StoredTable(Account(), table, index));
  const observe::KeyWrites::Summary items =
      CountItems(Account().FindTable(table), stored.definition, stored.definition.FindIndex(index));
  const observe::KeyWrites::Summary* writes = key_writes_.Find(table, index);
  return JsonText::Object(
             {{"keys", items.by_key.size()},
              {"items", TopKeysJson(items)},
              {"writes", TopKeysJson(writes ? *writes : observe::KeyWrites::Summary())}})
      .text();
}

ConsoleBackend::Json ConsoleBackend::ExplainPartiql(std::string_view text) {
  if (text.size() > dynamodb::limits::kStatementLength) {
    return absl::InvalidArgumentError("the statement is longer than DynamoDB allows");
  }
  dynamodb::Arena arena;
  ASSIGN_OR_RETURN(const dynamodb::Statement statement, ParseStatement(text, {}, arena));
  ASSIGN_OR_RETURN(const dynamodb::Table table,
                   StoredTable(Account(), statement.table, statement.index));
  std::string_view access = "write";
  std::vector<std::string> reasons = {"It concerns one item, and must give that item's whole key."};
  if (statement.verb == dynamodb::Statement::Verb::kSelect) {
    dynamodb::ReadPlan plan{.table = &table, .index = table.definition.FindIndex(statement.index)};
    RETURN_IF_ERROR(PlanKeyRanges(statement, plan));
    access = plan.key_condition.empty() ? "scan" : "query";
    reasons = ReasonsFor(plan);
  }
  return JsonText::Object({{"access", access}, {"reasons", JsonText::Array(reasons)}}).text();
}

}  // namespace dowser::server

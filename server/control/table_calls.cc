#include <algorithm>
#include <utility>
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
#include "server/control/calls.h"

namespace dowser::server::calls {
namespace {

constexpr size_t kPartitionKeysListed = 20;

using KeyCounts = observe::KeyWrites::Summary;
using KeyCount = std::pair<const std::string, KeyCounts::Entry>;

absl::StatusOr<store::Database> AccountOf(ControlCall& call) {
  const std::string access_key = call.AccessKey("access_key");
  RETURN_IF_ERROR(call.arguments.status());
  return dynamodb::AccountIn(call.parts.store.databases(), access_key);
}

// Fails unless the table has `index`, or that is empty.
absl::StatusOr<dynamodb::Table> StoredTable(const store::Database& account, std::string_view name,
                                            std::string_view index) {
  const store::Record* stored = account.FindRow(dynamodb::Catalogue::kTablesTable, name);
  if (stored == nullptr) return absl::NotFoundError("no such table: " + std::string(name));
  ASSIGN_OR_RETURN(dynamodb::Table table, dynamodb::ParseStoredForm(stored->value()));
  if (index.empty() || table.definition.FindIndex(index) != nullptr) return table;
  return absl::NotFoundError("no such index: " + std::string(index));
}

// Rows with one partition key stand together, so only the first of them is read.
KeyCounts CountItems(const store::Records& rows, const dynamodb::KeySchema& schema) {
  KeyCounts counts(/*capacity=*/rows.size());
  std::string key;
  for (auto row = rows.Seek({}); row.valid();) {
    const dynamodb::Value item = dynamodb::ItemOf(&*row);
    ReadPartitionValues(schema, item, key);
    const std::string prefix = PartitionPrefixOf(schema, item);
    int64_t run = 1;
    for (row.Next(); row.valid() && row->key().starts_with(prefix); row.Next()) ++run;
    counts.Add(key, run);
  }
  return counts;
}

KeyCounts CountEntries(const store::Records& rows, const dynamodb::IndexDefinition& index) {
  KeyCounts counts(/*capacity=*/rows.size());
  std::string key;
  store::ReadRows(rows, [&](const store::Record& row) {
    ReadPartitionValues(index.key, dynamodb::ItemOf(&row), key);
    if (!key.empty()) counts.Add(key);
  });
  return counts;
}

JsonText KeyCountJson(const KeyCount* entry) {
  const auto text = [](dynamodb::Value value) {
    if (!value.Is(dynamodb::Type::kBinary)) return JsonText(value.payload());
    return JsonText(absl::Base64Escape(Absl(value.payload())));
  };
  return JsonText::Object(
      {{"key", JsonText::Array(dynamodb::Sequence<dynamodb::Value>(entry->first), text)},
       {"count", entry->second.count}});
}

JsonText TopKeysJson(const KeyCounts& counts) {
  std::vector<const KeyCount*> top;
  top.reserve(counts.entries().size());
  for (const auto& entry : counts.entries()) top.push_back(&entry);
  const auto listed = static_cast<ptrdiff_t>(std::min(top.size(), kPartitionKeysListed));
  std::partial_sort(top.begin(), top.begin() + listed, top.end(), [](const auto* a, const auto* b) {
    return a->second.count != b->second.count ? a->second.count > b->second.count
                                              : a->first < b->first;
  });
  top.resize(listed);
  return JsonText::Object({{"total", counts.total()}, {"top", JsonText::Array(top, KeyCountJson)}});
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

Answer KeySpread(ControlCall& call) {
  const std::string name = call.arguments.Text("table");
  const std::string index = call.arguments.TextOrEmpty("index");
  ASSIGN_OR_RETURN(const store::Database account, AccountOf(call));
  ASSIGN_OR_RETURN(const dynamodb::Table stored, StoredTable(account, name, index));
  const store::Table* table = account.FindTable(name);
  const store::Records rows = table == nullptr ? store::Records() : table->rows();
  const KeyCounts* counted = call.parts.key_writes.Find(name, index);
  const JsonText writes = TopKeysJson(counted == nullptr ? KeyCounts(0) : *counted);
  return call.ReplyComputed(rows.size(), [rows, writes, index, definition = stored.definition] {
    const KeyCounts items = index.empty() ? CountItems(rows, definition.key)
                                          : CountEntries(rows, *definition.FindIndex(index));
    return JsonText::Object({{"keys", items.entries().size()},
                             {"items", TopKeysJson(items)},
                             {"writes", writes}})
        .text();
  });
}

Answer ExplainPartiql(ControlCall& call, const std::string& text) {
  ASSIGN_OR_RETURN(const store::Database account, AccountOf(call));
  if (text.size() > dynamodb::limits::kStatementLength) {
    return absl::InvalidArgumentError("the statement is longer than DynamoDB allows");
  }
  dynamodb::Arena arena;
  ASSIGN_OR_RETURN(const dynamodb::Statement statement, ParseStatement(text, {}, arena));
  ASSIGN_OR_RETURN(const dynamodb::Table table,
                   StoredTable(account, statement.table, statement.index));
  std::string_view access = "write";
  std::vector<std::string> reasons = {"It concerns one item, and must give that item's whole key."};
  if (statement.verb == dynamodb::Statement::Verb::kSelect) {
    dynamodb::ReadPlan plan{.table = &table, .index = table.definition.FindIndex(statement.index)};
    RETURN_IF_ERROR(PlanKeyRanges(statement, plan));
    access = plan.key_condition.empty() ? "scan" : "query";
    reasons = ReasonsFor(plan);
  }
  return call.ReplyJson({{"access", access}, {"reasons", JsonText::Array(reasons)}});
}

}  // namespace dowser::server::calls

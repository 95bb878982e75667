// The part of ConsoleBackend that reads DynamoDB's tables.

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/escaping.h"
#include "cli/console_backend.h"
#include "emulator/dynamodb/tables/rows.h"
#include "emulator/dynamodb/tables/table_writer.h"
#include "suggest/status_macros.h"
#include "suggest/views.h"

namespace dowser::cli {
namespace {

constexpr std::string_view kTableDefinitions = "$tables";
constexpr size_t kPartitionKeysListed = 40;

const store::Database& AccountOf(const store::Store& store) {
  return store.Read("dynamodb/" + std::string(dynamodb::kAccountId));
}

// The items that share one partition key.
struct ItemCollection {
  const store::Record* first = nullptr;
  int64_t items = 0;
  int64_t bytes = 0;
};

using ItemCollections = absl::flat_hash_map<std::string, ItemCollection>;

ItemCollections CollectItems(const store::Table& rows, const dynamodb::TableDefinition& table,
                             const dynamodb::IndexDefinition* index) {
  const dynamodb::KeySchema& schema = index == nullptr ? table.key : index->key;
  ItemCollections collections;
  std::string key;
  rows.rows().ForEach([&](const store::Record& row) {
    const dynamodb::Value item = dynamodb::ItemOf(&row);
    if (index != nullptr && !IsInIndex(*index, item)) return;
    key.clear();
    for (const dynamodb::KeyAttribute& part : schema.partition()) {
      key += item.Find(part.name).encoded();
    }
    ItemCollection& collection = collections.try_emplace(key, ItemCollection{&row}).first->second;
    ++collection.items;
    collection.bytes += static_cast<int64_t>(index == nullptr ? dynamodb::SizeOfRow(&row)
                                                              : SizeOfEntry(table, *index, row));
  });
  return collections;
}

JsonText CollectionJson(const ItemCollection& collection, const dynamodb::KeySchema& schema) {
  const auto text = [&](const dynamodb::KeyAttribute& part) {
    const std::string_view value = dynamodb::ItemOf(collection.first).Find(part.name).payload();
    return part.type == 'B' ? JsonText(absl::Base64Escape(Absl(value))) : JsonText(value);
  };
  return JsonText::Object({{"key", JsonText::Array(schema.partition(), text)},
                           {"items", collection.items},
                           {"bytes", collection.bytes}});
}

}  // namespace

JsonText ConsoleBackend::TablesJson() const {
  const store::Database& account = AccountOf(store_);
  std::vector<JsonText> tables;
  if (const store::Table* definitions = account.FindTable(kTableDefinitions)) {
    definitions->rows().ForEach([&](const store::Record& definition) {
      const store::Table* rows = account.FindTable(definition.key());
      tables.push_back(JsonText::Object(
          {{"table", definition.key()}, {"count", rows == nullptr ? 0 : rows->rows().size()}}));
    });
  }
  return JsonText::Array(tables);
}

ConsoleBackend::Json ConsoleBackend::KeySpread(std::string_view table, std::string_view index) {
  const store::Database& account = AccountOf(store_);
  const store::Record* stored = account.FindRow(kTableDefinitions, table);
  if (stored == nullptr) return absl::NotFoundError("no such table: " + std::string(table));
  ASSIGN_OR_RETURN(const dynamodb::Table parsed, dynamodb::ParseStoredForm(stored->value()));
  const dynamodb::IndexDefinition* chosen = parsed.definition.FindIndex(index);
  if (chosen == nullptr && !index.empty()) {
    return absl::NotFoundError("no such index: " + std::string(index));
  }

  std::vector<ItemCollection> largest;
  int64_t items = 0;
  if (const store::Table* rows = account.FindTable(table)) {
    for (const auto& [key, collection] : CollectItems(*rows, parsed.definition, chosen)) {
      largest.push_back(collection);
      items += collection.items;
    }
  }
  const size_t keys = largest.size();
  const size_t listed = std::min(keys, kPartitionKeysListed);
  std::ranges::partial_sort(largest, largest.begin() + static_cast<ptrdiff_t>(listed), {},
                            [](const ItemCollection& collection) {
                              return std::pair(-collection.items, collection.first->key());
                            });
  largest.resize(listed);
  const auto json = [&](const ItemCollection& collection) {
    return CollectionJson(collection, chosen == nullptr ? parsed.definition.key : chosen->key);
  };
  return JsonText::Object(
             {{"items", items}, {"keys", keys}, {"largest", JsonText::Array(largest, json)}})
      .text();
}

}  // namespace dowser::cli

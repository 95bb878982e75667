#include "emulator/dynamodb/engine/catalogue.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/str_format.h"
#include "emulator/dynamodb/limits.h"
#include "emulator/dynamodb/tables/rows.h"
#include "emulator/dynamodb/values/number.h"
#include "emulator/store/ordered_bytes.h"
#include "suggest/status_macros.h"
#include "suggest/views.h"

namespace dowser::dynamodb {
namespace {

// A smaller table is counted anew when it is next described, which spares its writes the upkeep.
constexpr int64_t kItemsWorthKeepingCount = 1000;

class SecondaryIndexer : public store::Indexer {
 public:
  explicit SecondaryIndexer(IndexDefinition index) : index_(std::move(index)) {}

  // In the store a name must always mean the same entries, so it spells out the key.
  static std::string NameFor(const IndexDefinition& index) {
    std::string name = index.name + "/" + std::to_string(index.key.partition_count);
    for (const KeyAttribute& key : index.key.attributes) {
      store::AppendOrderedString(key.name, name += key.type);
    }
    return name;
  }

  void AppendEntryKeys(const store::Record& row, std::vector<std::string>& keys) const override {
    std::string key = EncodeEntryKey(index_, ItemOf(&row), row.key());
    if (!key.empty()) keys.push_back(std::move(key));
  }

 private:
  const IndexDefinition index_;
};

class ExpiryIndexer : public store::Indexer {
 public:
  explicit ExpiryIndexer(std::string attribute) : attribute_(std::move(attribute)) {}

  static std::string NameFor(const std::string& attribute) { return "$expiry/" + attribute; }

  static std::string KeyAt(absl::Time time) {
    std::string key;
    AppendOrderedNumber(std::to_string(absl::ToUnixSeconds(time)), key);
    return key;
  }

  void AppendEntryKeys(const store::Record& row, std::vector<std::string>& keys) const override {
    const Value time = ItemOf(&row).Find(attribute_);
    if (!time.Is(Type::kNumber)) return;
    AppendKeyPiece(time, keys.emplace_back());
    keys.back() += row.key();
  }

 private:
  const std::string attribute_;
};

template <typename Indexer, typename Definition>
const store::Records* IndexOn(const store::Table& rows, const Definition& definition,
                              const store::Table* latest = nullptr,
                              const store::Background& background = {}) {
  const auto define = [&] { return std::make_shared<Indexer>(definition); };
  return rows.NeedIndex(Indexer::NameFor(definition), define, latest, background);
}

// Counts a row in, or with a `sign` of -1 out.
void CountRow(const TableDefinition& definition, const store::Record* row, int64_t sign,
              TableTotals& totals) {
  if (row == nullptr) return;
  const auto count = [sign](size_t bytes, Totals& into) {
    into.items += sign;
    into.bytes += sign * static_cast<int64_t>(bytes);
  };
  count(SizeOfRow(row), totals.table);
  for (const IndexDefinition& index : definition.indexes) {
    if (!IsInIndex(index, ItemOf(row))) continue;
    count(SizeOfEntry(definition, index, *row), totals.indexes[definition.PositionOf(index)]);
  }
}

}  // namespace

absl::StatusOr<const Table*> Catalogue::Find(std::string_view name) {
  const store::Record* row = names().Find(name);
  if (row == nullptr) return nullptr;
  const auto cached = cache_.find(Absl(name));
  if (cached != cache_.end() && cached->second.row == row) return cached->second.table.get();
  absl::StatusOr<Table> table = ParseStoredForm(row->value());
  if (!table.ok()) {
    return absl::DataLossError(absl::StrFormat(
        "The stored definition of table %s is unreadable: %s", name, table.status().message()));
  }
  return Remember(row, *std::move(table));
}

absl::StatusOr<const Table*> Catalogue::Save(Table table, std::vector<store::Change> items) {
  ASSIGN_OR_RETURN(const Table* old, Find(table.name()));
  items.push_back({std::string(kTablesTable), names().Find(table.name()),
                   store::Record::Row(table.name(), StoredForm(table))});
  RETURN_IF_ERROR(store_.Commit(database_, items));
  if (old != nullptr) DropStaleIndexes(*old, table);
  return Remember(items.back().after, std::move(table));
}

absl::Status Catalogue::Drop(const Table& table) {
  const std::array changes = {store::Change{std::string(kTablesTable), names().Find(table.name())},
                              store::Change{table.name()}};
  RETURN_IF_ERROR(store_.Commit(database_, changes));
  cache_.erase(changes[1].table);
  if (history_) history_->AddReplacement(database_);
  return absl::OkStatus();
}

const store::Records* Catalogue::Entries(const Table& table, const IndexDefinition& index,
                                         std::optional<absl::Time> time) {
  const store::Database& present = store_.Read(database_);
  const bool looks_back = time && history_;
  if (looks_back) past_ = history_->Rewind(database_, present, absl::ToUnixMicros(*time));
  const store::Table* rows = (looks_back ? past_ : present).FindTable(table.name());
  if (rows == nullptr) return &no_rows_;
  return IndexOn<SecondaryIndexer>(*rows, index, present.FindTable(table.name()),
                                   store_.background());
}

void Catalogue::RememberWritesAt(std::optional<absl::Time> now) {
  if (now) {
    now_ = absl::ToUnixMicros(*now);
    if (!history_)
      history_.emplace(absl::ToInt64Microseconds(limits::kLongestLag), limits::kHistoryBytes);
  } else if (history_) {
    history_.reset();
    past_ = {};
  }
}

std::vector<store::Change> Catalogue::Expired(const Table& table, absl::Time now) const {
  std::vector<store::Change> removals;
  const store::Table* rows = store_.Read(database_).FindTable(table.name());
  if (rows == nullptr || table.expiry_attribute.empty()) return removals;
  const std::string end = store::PrefixEnd(ExpiryIndexer::KeyAt(now));
  for (auto entry = IndexOn<ExpiryIndexer>(*rows, table.expiry_attribute)
                        ->Seek(ExpiryIndexer::KeyAt(now - limits::kOldestExpiry));
       entry.valid() && entry->key() < end; entry.Next()) {
    removals.push_back({table.name(), &entry->row()});
  }
  return removals;
}

absl::Status Catalogue::Commit(std::span<const store::Change> changes) {
  RETURN_IF_ERROR(store_.Commit(database_, changes));
  for (const store::Change& change : changes) {
    const auto found = cache_.find(change.table);
    if (found == cache_.end() || !found->second.totals) continue;
    Cached& cached = found->second;
    CountRow(cached.table->definition, change.before.get(), -1, *cached.totals);
    CountRow(cached.table->definition, change.after.get(), 1, *cached.totals);
    if (cached.totals->table.items < kItemsWorthKeepingCount) cached.totals.reset();
  }
  if (history_ && !changes.empty())
    history_->Add(now_, database_, {changes.begin(), changes.end()});
  return absl::OkStatus();
}

const TableTotals& Catalogue::TotalsOf(const Table& table) {
  std::optional<TableTotals>& totals = cache_[table.name()].totals;
  if (totals) return *totals;
  const TableDefinition& definition = table.definition;
  totals.emplace().indexes.resize(definition.indexes.size());
  Rows(table).ForEach([&](const store::Record& row) { CountRow(definition, &row, 1, *totals); });
  return *totals;
}

const store::Records& Catalogue::RowsOf(std::string_view name) const {
  const store::Table* table = store_.Read(database_).FindTable(name);
  return table == nullptr ? no_rows_ : table->rows();
}

const Table* Catalogue::Remember(store::RecordPtr row, Table table) {
  Cached& cached = cache_[table.name()];
  cached = {std::move(row), std::make_unique<const Table>(std::move(table))};
  if (observer_ != nullptr) observer_->TableDefined(cached.table->definition);
  return cached.table.get();
}

void Catalogue::DropStaleIndexes(const Table& old, const Table& current) const {
  const store::Table* rows = store_.Read(database_).FindTable(old.name());
  if (rows == nullptr) return;
  for (const IndexDefinition& index : old.definition.indexes) {
    if (current.definition.FindIndex(index.name) != nullptr) continue;
    rows->DropIndex(SecondaryIndexer::NameFor(index));
  }
  if (old.expiry_attribute != current.expiry_attribute) {
    rows->DropIndex(ExpiryIndexer::NameFor(old.expiry_attribute));
  }
}

}  // namespace dowser::dynamodb

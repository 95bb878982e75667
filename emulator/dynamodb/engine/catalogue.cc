#include "emulator/dynamodb/engine/catalogue.h"

#include <array>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "base/views.h"
#include "emulator/dynamodb/engine/derivations.h"
#include "emulator/dynamodb/limits.h"
#include "emulator/store/ordered_bytes.h"

namespace dowser::dynamodb {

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
  if (history_) history_->DropRewound();
  if (const store::Table* rows = FindRows(table.name()); rows != nullptr && old != nullptr)
    DropStaleDerivations(*rows, *old, table);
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

const store::Database& Catalogue::DatabaseAt(std::optional<absl::Time> time) {
  const store::Database& present = store_.Read(database_);
  if (!time || !history_) return present;
  past_ = history_->Rewind(database_, present, absl::ToUnixMicros(*time));
  return past_;
}

const store::Records& Catalogue::Rows(const Table& table, std::optional<absl::Time> time) {
  const store::Table* rows = DatabaseAt(time).FindTable(table.name());
  return rows == nullptr ? no_rows_ : rows->rows();
}

const store::Records* Catalogue::Entries(const Table& table, const IndexDefinition& index,
                                         std::optional<absl::Time> time) {
  const store::Table* rows = DatabaseAt(time).FindTable(table.name());
  if (rows == nullptr) return &no_rows_;
  return EntriesOf(*rows, index, FindRows(table.name()), store_.background());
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

const store::Records& Catalogue::Expiries(const Table& table) const {
  const store::Table* rows = FindRows(table.name());
  return rows == nullptr ? no_rows_ : ExpiriesOf(*rows, table.expiry_attribute);
}

absl::Status Catalogue::Commit(std::span<const store::Change> changes) {
  RETURN_IF_ERROR(store_.Commit(database_, changes));
  if (history_ && !changes.empty())
    history_->Add(now_, database_, {changes.begin(), changes.end()});
  return absl::OkStatus();
}

TableTotals Catalogue::TotalsOf(const Table& table) const {
  const store::Table* rows = FindRows(table.name());
  TableTotals totals;
  const auto count = [&](const IndexDefinition* index) {
    if (rows == nullptr) return Totals();
    const auto counted = dynamodb::TotalsOf(*rows, table.definition, index, store_.background());
    totals.complete &= counted.has_value();
    return counted.value_or(Totals());
  };
  totals.table = count(nullptr);
  for (const IndexDefinition& index : table.definition.indexes)
    totals.indexes.push_back(count(&index));
  return totals;
}

int64_t Catalogue::CollectionGigabytes(const Table& table, Value partition_key) const {
  constexpr int64_t kGigabyte = int64_t{1024} * limits::kMegabyte;
  const store::Records& rows = Rows(table);
  const std::string prefix = PartitionPrefix({&partition_key, 1});
  // Most collections are too short for their sizes to be worth keeping up.
  const size_t count = rows.Rank(store::PrefixEnd(prefix)) - rows.Rank(prefix);
  if (count * limits::kItemBytes < kGigabyte) return 0;
  return CollectionBytes(*FindRows(table.name()), table.definition, prefix) / kGigabyte;
}

const store::Records& Catalogue::RowsOf(std::string_view name) const {
  const store::Table* table = FindRows(name);
  return table == nullptr ? no_rows_ : table->rows();
}

const Table* Catalogue::Remember(store::RecordPtr row, Table table) {
  Cached& cached = cache_[table.name()];
  cached = {std::move(row), std::make_unique<const Table>(std::move(table))};
  if (observer_ != nullptr) observer_->TableDefined(*cached.table);
  return cached.table.get();
}

}  // namespace dowser::dynamodb

#include "emulator/store/table.h"

#include <algorithm>
#include <utility>

namespace dowser::store {
namespace {

// Each index slows every write, so past this many a write drops those that were read longest ago.
constexpr size_t kIndexesKeptUp = 256;

}  // namespace

RecordPtr Table::Put(const RecordPtr& row) {
  RecordPtr before = rows_.Put(row);
  Reindex(indexes_, before.get(), row.get());
  return before;
}

RecordPtr Table::Erase(std::string_view key) {
  RecordPtr before = rows_.Erase(key);
  Reindex(indexes_, before.get(), nullptr);
  return before;
}

void Table::Reindex(std::list<Index>& indexes, const Record* before, const Record* after) {
  while (indexes.size() > kIndexesKeptUp) indexes.pop_back();
  std::vector<std::string> old_keys;
  std::vector<std::string> new_keys;
  for (Index& index : indexes) {
    old_keys.clear();
    new_keys.clear();
    if (before != nullptr) index.indexer->AppendEntryKeys(*before, old_keys);
    if (after != nullptr) index.indexer->AppendEntryKeys(*after, new_keys);
    if (old_keys != new_keys) {
      for (const std::string& key : old_keys) index.entries.Erase(key);
    }
    for (const std::string& key : new_keys) index.entries.Put(Record::Entry(key, *after));
  }
}

const Records* Table::FindIndex(std::string_view name) const {
  const auto found = std::ranges::find(indexes_, name, &Index::name);
  if (found == indexes_.end()) return nullptr;
  indexes_.splice(indexes_.begin(), indexes_, found);
  return &found->entries;
}

const Records& Table::BuildIndex(std::string name, std::shared_ptr<const Indexer> indexer) const {
  std::vector<RecordPtr> sorted;
  sorted.reserve(rows_.size());
  std::vector<std::string> keys;
  rows_.ForEach([&](const Record& row) {
    keys.clear();
    indexer->AppendEntryKeys(row, keys);
    for (const std::string& key : keys) sorted.push_back(Record::Entry(key, row));
  });
  std::sort(sorted.begin(), sorted.end(),
            [](const RecordPtr& a, const RecordPtr& b) { return a->key() < b->key(); });

  Records entries;
  for (RecordPtr& entry : sorted) entries.Put(std::move(entry));
  return indexes_.emplace_front(Index{std::move(name), std::move(indexer), entries}).entries;
}

void Table::DropIndex(std::string_view name) const {
  indexes_.remove_if([name](const Index& index) { return index.name == name; });
}

void Table::AdoptIndexes(const Table& other) const {
  std::list<Index> adopted;
  for (const Index& index : other.indexes_) {
    if (FindIndex(index.name) == nullptr) adopted.push_back(index);
  }
  if (adopted.empty()) return;
  other.rows_.ForEachDifference(rows_, [&adopted](const Record* theirs, const Record* mine) {
    Reindex(adopted, theirs, mine);
  });
  indexes_.splice(indexes_.end(), adopted);
}

}  // namespace dowser::store

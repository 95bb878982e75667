#include "emulator/store/table.h"

#include <algorithm>
#include <utility>

#include "suggest/limits.h"

namespace dowser::store {
namespace {

// Moves a row's entries, in one index after another.
class EntryMover {
 public:
  void Move(const Indexer& indexer, const Record* before, const Record* after, Records& entries) {
    old_keys_.clear();
    new_keys_.clear();
    if (before != nullptr) indexer.AppendEntryKeys(*before, old_keys_);
    if (after != nullptr) indexer.AppendEntryKeys(*after, new_keys_);
    if (old_keys_ != new_keys_) {
      for (const std::string& key : old_keys_) entries.Erase(key);
    }
    for (const std::string& key : new_keys_) entries.Put(Record::Entry(key, *after));
  }

 private:
  std::vector<std::string> old_keys_;
  std::vector<std::string> new_keys_;
};

// Only reads `rows`, so any thread may call it.
Records EntriesOf(const Records& rows, const Indexer& indexer) {
  std::vector<RecordPtr> sorted;
  sorted.reserve(rows.size());
  std::vector<std::string> keys;
  rows.ForEach([&](const Record& row) {
    keys.clear();
    indexer.AppendEntryKeys(row, keys);
    for (const std::string& key : keys) sorted.push_back(Record::Entry(key, row));
  });
  std::sort(sorted.begin(), sorted.end(),
            [](const RecordPtr& a, const RecordPtr& b) { return a->key() < b->key(); });
  Records entries;
  for (RecordPtr& entry : sorted) entries.Put(std::move(entry));
  return entries;
}

}  // namespace

RecordPtr Table::Put(const RecordPtr& row) {
  RecordPtr before = rows_.Put(row);
  Reindex(before.get(), row.get());
  return before;
}

RecordPtr Table::Erase(std::string_view key) {
  RecordPtr before = rows_.Erase(key);
  Reindex(before.get(), nullptr);
  return before;
}

const Records* Table::FindIndex(std::string_view name) const {
  const auto found = Locate(name);
  if (found == indexes_.end()) return nullptr;
  indexes_.splice(indexes_.begin(), indexes_, found);
  return Completes(*found) ? &found->entries : nullptr;
}

void Table::DropIndex(std::string_view name) const {
  indexes_.remove_if([name](const Index& index) { return index.name == name; });
}

const Records* Table::NeedIndex(std::string name, std::shared_ptr<const Indexer> indexer,
                                const Table* latest, const Background& background) const {
  if (Locate(name) != indexes_.end()) return FindIndex(name);
  const Table& origin = latest == nullptr ? *this : *latest;
  if (origin.Locate(name) == origin.indexes_.end()) {
    origin.StartIndex(name, std::move(indexer), latest == nullptr ? Background() : background);
  }
  if (&origin != this) Adopt(*origin.Locate(name), origin.rows_);
  return FindIndex(name);
}

void Table::AdoptIndexes(const Table& other) const {
  for (const Index& index : other.indexes_) {
    if (Locate(index.name) == indexes_.end()) Adopt(index, other.rows_);
  }
}

std::list<Table::Index>::iterator Table::Locate(std::string_view name) const {
  return std::ranges::find(indexes_, name, &Index::name);
}

void Table::StartIndex(std::string name, std::shared_ptr<const Indexer> indexer,
                       const Background& background) const {
  Index& index = indexes_.emplace_front(Index{std::move(name), std::move(indexer)});
  if (!background.TakesOn(rows_.size())) {
    index.entries = EntriesOf(rows_, *index.indexer);
    return;
  }
  index.build = std::make_shared<Build>(Build{rows_});
  background.Run([build = index.build,
                  indexer = index.indexer] { build->entries = EntriesOf(build->rows, *indexer); },
                 [build = index.build] { build->done = true; });
}

void Table::Adopt(Index index, const Records& its_rows) const {
  if (!index.build) CatchUp(index, its_rows);
  indexes_.push_back(std::move(index));
}

bool Table::Completes(Index& index) const {
  if (!index.build || !index.build->done) return !index.build;
  const std::shared_ptr<Build> build = std::move(index.build);
  index.entries = build->entries;
  CatchUp(index, build->rows);
  return true;
}

void Table::CatchUp(Index& index, const Records& its_rows) const {
  EntryMover mover;
  its_rows.ForEachDifference(rows_, [&](const Record* before, const Record* after) {
    mover.Move(*index.indexer, before, after, index.entries);
  });
}

void Table::Reindex(const Record* before, const Record* after) {
  while (indexes_.size() > limits::kIndexesKeptUp) indexes_.pop_back();
  EntryMover mover;
  for (Index& index : indexes_) {
    // A build that is taken in now catches up with this change too.
    index.build ? void(Completes(index)) : mover.Move(*index.indexer, before, after, index.entries);
  }
}

}  // namespace dowser::store

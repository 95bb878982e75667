#include "emulator/store/table.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"

namespace dowser::store {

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

void Table::DropIndex(std::string_view name) const {
  indexes_.remove_if([name](const Index& index) { return index.name == name; });
}

const Records* Table::NeedIndex(std::string_view name,
                                absl::FunctionRef<std::shared_ptr<const Derivation>()> define,
                                const Table* latest, const Background& background) const {
  auto found = Locate(name);
  if (found == indexes_.end()) {
    const Table& origin = latest == nullptr ? *this : *latest;
    if (origin.Locate(name) == origin.indexes_.end()) {
      origin.StartIndex(name, define(), latest == nullptr ? Background() : background);
    }
    if (&origin != this) Adopt(*origin.Locate(name), origin.rows_);
    found = Locate(name);
  }
  indexes_.splice(indexes_.begin(), indexes_, found);
  TakeInFinishedBuild(*found);
  return found->build ? nullptr : &found->entries;
}

void Table::AdoptIndexes(const Table& other) const {
  for (const Index& index : other.indexes_) {
    if (Locate(index.name) == indexes_.end()) Adopt(index, other.rows_);
  }
}

std::list<Table::Index>::iterator Table::Locate(std::string_view name) const {
  return std::ranges::find(indexes_, name, &Index::name);
}

void Table::StartIndex(std::string_view name, std::shared_ptr<const Derivation> derivation,
                       const Background& background) const {
  Index& index = indexes_.emplace_front(Index{std::string(name), std::move(derivation)});
  if (!background.TakesOn(rows_.size())) {
    index.entries = index.derivation->EntriesOf(rows_);
    return;
  }
  index.build = std::make_shared<Build>(Build{rows_});
  background.Run(
      [build = index.build, derivation = index.derivation] {
        build->entries = derivation->EntriesOf(build->rows);
      },
      [build = index.build] { build->done = true; });
}

void Table::Adopt(Index index, const Records& its_rows) const {
  if (!index.build) CatchUp(index, its_rows);
  indexes_.push_back(std::move(index));
}

void Table::TakeInFinishedBuild(Index& index) const {
  if (!index.build || !index.build->done) return;
  const std::shared_ptr<Build> build = std::move(index.build);
  index.entries = build->entries;
  CatchUp(index, build->rows);
}

void Table::CatchUp(Index& index, const Records& its_rows) const {
  its_rows.ForEachDifference(rows_, [&](const Record* before, const Record* after) {
    index.derivation->Update(before, after, index.entries);
  });
}

void Table::Reindex(const Record* before, const Record* after) {
  while (indexes_.size() > limits::kIndexesKeptUp) indexes_.pop_back();
  for (Index& index : indexes_) {
    if (index.build) {
      TakeInFinishedBuild(index);  // That catches up with this change too.
    } else {
      index.derivation->Update(before, after, index.entries);
    }
  }
}

}  // namespace dowser::store

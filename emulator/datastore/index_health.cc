#include "emulator/datastore/index_health.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "absl/strings/str_format.h"
#include "base/views.h"
#include "emulator/datastore/entities/keys.h"
#include "emulator/datastore/entities/rows.h"
#include "emulator/datastore/errors.h"
#include "emulator/datastore/limits.h"
#include "emulator/datastore/projects.h"
#include "suggest/datastore/index_entries.h"

namespace dowser::datastore {
namespace {

// What one entity puts into a growing set of indexes.
class EntryLoad {
 public:
  EntryLoad(const store::Record& row, const EntityProfile& entity) : row_(&row), entity_(&entity) {}

  void Add(const Index& index) {
    const IndexEntries entries = CountEntries(index, entity_->shape());
    total_.count += entries.count;
    total_.bytes += entries.bytes;
    if (entries.count > most_.first) most_ = {entries.count, &index};
    if (entries.bytes > largest_.first) largest_ = {entries.bytes, &index};
  }

  uint64_t composite_entries() const { return total_.count; }

  absl::Status Check() const {
    if (entity_->indexed_values() + total_.count > limits::kIndexEntries) {
      const bool own_fault = entity_->indexed_values() > limits::kIndexEntries;
      return errors::kTooManyIndexEntries(Path(), own_fault ? "" : Blame(most_, "entries"));
    }
    if (total_.bytes <= limits::kCompositeIndexBytes) return absl::OkStatus();
    return errors::kIndexEntriesTooLarge(Path(), Blame(largest_, "bytes"));
  }

 private:
  using Share = std::pair<uint64_t, const Index*>;

  std::string Path() const {
    const auto key = ParseOwn<api::Key>(KeyOf(EntityOf(*row_)));
    return DescribePath(key);
  }

  static std::string Blame(const Share& share, std::string_view unit) {
    return absl::StrFormat(", with %d %s in the index %s", share.first, unit,
                           Describe(*share.second));
  }

  const store::Record* row_;
  const EntityProfile* entity_;
  IndexEntries total_;
  Share most_{};
  Share largest_{};
};

// A generous bound on an entity's load, which clears most in a quarter of the time of counting it.
class RoughLoad {
 public:
  explicit RoughLoad(const std::vector<const Index*>& indexes) : indexes_(indexes.size()) {
    for (const Index* index : indexes) {
      most_columns_ = std::max(most_columns_, index->columns.size());
      for (const IndexColumn& column : index->columns) {
        vector_bytes_ = std::max(vector_bytes_, sizeof(double) * column.vector_dimension);
      }
    }
  }

  bool IsWithinLimits(const store::Record& row) const {
    const std::string_view entity = EntityOf(row);
    double entries = 0;
    ForEachPathElement(KeyOf(entity), [&](const PathElementView&) { entries += indexes_; });
    size_t longest = 1;
    bool plain = true;
    ForEachProperty(entity, [&](std::string_view /*name*/, std::string_view property) {
      size_t values = 0;
      ForEachValue(property, [&](const ValueView& value) {
        ++values;
        plain &= value.type != ValueType::kEntity;
      });
      longest = std::max(longest, values);
    });
    for (size_t column = 0; column < most_columns_; ++column) entries *= longest;
    // Production counts no key or value as more than this, and each value takes a byte or more.
    const double part_bytes = 2 * entity.size() + 64 + vector_bytes_;
    return plain && entries + entity.size() <= limits::kIndexEntries &&
           entries * (most_columns_ + 1) * part_bytes <= limits::kCompositeIndexBytes;
  }

 private:
  size_t indexes_;
  size_t most_columns_ = 0;
  size_t vector_bytes_ = 0;
};

// The keys of the rows that are past a limit with all of `indexes`. Any thread may call it.
std::vector<std::string> Overloaded(const store::Records& rows,
                                    const std::vector<const Index*>& indexes) {
  std::vector<std::string> keys;
  EntityProfile profile;
  const RoughLoad rough(indexes);
  store::ReadRows(rows, [&](const store::Record& row) {
    if (rough.IsWithinLimits(row)) return;
    profile.Read(row);
    EntryLoad load(row, profile);
    for (const Index* index : indexes) load.Add(*index);
    if (!load.Check().ok()) keys.emplace_back(row.key());
  });
  return keys;
}

}  // namespace

void IndexHealth::Follow(const DeclaredIndexes& declared) {
  if (declared == declared_) return;
  const DeclaredIndexes old = std::exchange(declared_, declared);
  std::vector<Index> added;
  if (old && CountUnchanged(old, declared) == old->size()) {
    added = Register(old->size());
  } else {
    by_kind_.clear();
    added = Register(0);
    const std::set<Index> all(added.begin(), added.end());
    std::erase_if(errors_, [&all](const auto& entry) { return !all.contains(entry.first.second); });
    const std::set<Index> known = old ? std::set(old->begin(), old->end()) : std::set<Index>();
    std::erase_if(added, [&known](const Index& index) { return known.contains(index); });
    // New indexes get the blame wherever they stand in the file.
    for (auto& [kind, positions] : by_kind_) {
      std::stable_partition(positions.begin(), positions.end(),
                            [&](size_t at) { return known.contains((*declared)[at]); });
    }
  }

  std::map<std::string, std::vector<Index>, std::less<>> kinds;
  for (const Index& index : added) kinds[index.kind].push_back(index);
  for (const auto& [name, database] : store_.databases()) {
    if (ProjectOf(name).empty()) continue;
    for (auto table = database.tables().Seek({}); table.valid(); table.Next()) {
      const auto kind = kinds.find(SplitTableName(table->key()).kind);
      if (kind != kinds.end()) Try(name, *table, kind->second);
    }
  }
}

// Lists the declared indexes from `first` on under their kinds, and returns those that were not.
std::vector<Index> IndexHealth::Register(size_t first) {
  std::vector<Index> added;
  for (size_t at = first; at < declared_->size(); ++at) {
    const Index& index = (*declared_)[at];
    std::vector<size_t>& positions = by_kind_[index.kind];
    if (std::ranges::any_of(positions, [&](size_t other) { return (*declared_)[other] == index; }))
      continue;
    positions.push_back(at);
    added.push_back(index);
  }
  return added;
}

std::vector<const Index*> IndexHealth::IndexesOf(const std::string& kind) const {
  std::vector<const Index*> indexes;
  if (const auto found = by_kind_.find(kind); found != by_kind_.end()) {
    for (const size_t position : found->second) indexes.push_back(&(*declared_)[position]);
  }
  return indexes;
}

void IndexHealth::Recheck() {
  // Trying every index on every reset would make it cost what is stored.
  if (errors_.empty()) return;
  errors_.clear();
  Follow(std::exchange(declared_, nullptr));
}

void IndexHealth::Try(const std::string& store_name, const store::Table& table,
                      const std::vector<Index>& added) {
  const std::string& kind = added.front().kind;
  const auto keys = std::make_shared<std::vector<std::string>>();
  const auto find = [keys, rows = table.rows(), indexes = IndexesOf(kind), keeps_them = declared_] {
    *keys = Overloaded(rows, indexes);
  };
  // Entities written meanwhile have been held to the new indexes, and may have replaced those
  // found.
  const auto judge = [this, keys, store_name, kind, added, name = std::string(table.key())] {
    for (const std::string& key : *keys) {
      if (const store::Record* row = store_.Read(store_name).FindRow(name, key))
        Judge(store_name, kind, *row);
    }
    // One of each only, since another trial of the same index may still be running.
    for (const Index& index : added) std::ignore = trials_.extract({store_name, index});
  };
  for (const Index& index : added) trials_.emplace(store_name, index);
  if (store_.background().TakesOn(table.rows().size())) return store_.background().Run(find, judge);
  find();
  judge();
}

// The newest indexes come last, so they get the blame.
void IndexHealth::Judge(const std::string& store_name, const std::string& kind,
                        const store::Record& row) {
  EntityProfile profile;
  profile.Read(row);
  EntryLoad load(row, profile);
  for (const Index* index : IndexesOf(kind)) {
    if (ErrorOf(store_name, *index) != nullptr) continue;
    EntryLoad with = load;
    with.Add(*index);
    if (const absl::Status refusal = with.Check(); refusal.ok()) {
      load = with;
    } else {
      errors_[{store_name, *index}] = std::string(refusal.message());
    }
  }
}

absl::StatusOr<uint64_t> IndexHealth::CountEntries(std::string_view store_name,
                                                   const store::Record& row,
                                                   const EntityProfile& entity) const {
  EntryLoad load(row, entity);
  if (const auto kind = by_kind_.find(Absl(entity.shape().kind)); kind != by_kind_.end()) {
    for (const size_t position : kind->second) {
      const Index& index = (*declared_)[position];
      if (ErrorOf(store_name, index) == nullptr) load.Add(index);
    }
  }
  if (absl::Status refusal = load.Check(); !refusal.ok()) return refusal;
  return load.composite_entries();
}

const std::string* IndexHealth::ErrorOf(std::string_view store_name, const Index& index) const {
  if (errors_.empty()) return nullptr;
  const auto found = errors_.find({std::string(store_name), index});
  return found == errors_.end() ? nullptr : &found->second;
}

}  // namespace dowser::datastore

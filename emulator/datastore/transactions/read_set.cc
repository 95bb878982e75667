#include "emulator/datastore/transactions/read_set.h"

#include <algorithm>
#include <iterator>

namespace dowser::datastore {
namespace {

bool ScansAKindOf(const ReadSet& scanner, const ReadSet& other) {
  return std::ranges::any_of(scanner.ranges, [&](const ScannedRange& range) {
    const auto is_within = [&](const auto& read) { return range.Includes(read.table); };
    return std::ranges::any_of(other.keys, is_within) ||
           std::ranges::any_of(other.ranges, is_within);
  });
}

}  // namespace

void ReadSet::Add(ReadSet more) {
  keys.merge(more.keys);
  std::move(more.ranges.begin(), more.ranges.end(), std::back_inserter(ranges));
}

bool ReadSet::Meets(const ReadSet& other) const {
  const auto is_read_there = [&](const Location& key) { return other.keys.contains(key); };
  return std::ranges::any_of(keys, is_read_there) || ScansAKindOf(*this, other) ||
         ScansAKindOf(other, *this);
}

bool ReadSet::IsTouchedBy(const store::Change& change) const {
  const store::Record& row = change.after ? *change.after : *change.before;
  if (!keys.empty() && keys.contains(Location{change.table, std::string(row.key())})) return true;
  return std::any_of(ranges.begin(), ranges.end(),
                     [&change](const ScannedRange& range) { return range.IsTouchedBy(change); });
}

bool ReadSet::IsTouchedBy(const std::vector<store::Change>& changes) const {
  return std::any_of(changes.begin(), changes.end(),
                     [this](const store::Change& change) { return IsTouchedBy(change); });
}

}  // namespace dowser::datastore

#include "suggest/datastore/write_cost.h"

#include <algorithm>

namespace dowser::datastore {
namespace {

// Far above the 20,000 entries that an entity may have, and far below overflow.
constexpr int64_t kMostEntries = int64_t{1} << 30;

int64_t CappedProduct(int64_t a, int64_t b) {
  return std::min(a * std::clamp<int64_t>(b, 1, kMostEntries), kMostEntries);
}

}  // namespace

WriteCost CostOf(const Index& index, const EntitySizes& sizes) {
  WriteCost cost;
  int64_t worst_explosion = 0;
  for (const ArrayLengths& lengths : sizes.arrays) {
    int64_t entries = 1;
    int arrays = 0;
    for (const IndexColumn& column : index.columns) {
      const auto found = lengths.find(column.property);
      if (found == lengths.end() || !column.ordered()) continue;
      entries = CappedProduct(entries, found->second);
      ++arrays;
    }
    cost.entries = std::max(cost.entries, entries);
    if (arrays > 1 && entries > worst_explosion) {
      worst_explosion = entries;
      cost.exploding = &lengths;
    }
  }
  if (index.ancestor) cost.entries = CappedProduct(cost.entries, sizes.path_length);
  return cost;
}

int64_t LongestArray(std::string_view property, const EntitySizes& sizes) {
  int64_t longest = 1;
  for (const ArrayLengths& lengths : sizes.arrays) {
    const auto found = lengths.find(property);
    if (found != lengths.end()) longest = std::max(longest, found->second);
  }
  return longest;
}

std::vector<IndexNeed> SplitIfExploding(const IndexNeed& need, const EntitySizes& sizes) {
  const WriteCost whole = CostOf(PerfectIndex(need), sizes);
  if (need.merging != Merging::kSure || whole.exploding == nullptr) return {need};
  std::vector<std::string> arrays;
  IndexNeed part = need;
  part.equalities.clear();
  for (const std::string& name : need.equalities) {
    if (LongestArray(name, sizes) > 1) {
      arrays.push_back(name);
    } else {
      part.equalities.push_back(name);
    }
  }
  if (arrays.size() < 2) return {need};

  // The other equalities join the first array.
  std::vector<IndexNeed> parts;
  int64_t entries = 0;
  for (const std::string& name : arrays) {
    part.equalities.insert(std::ranges::upper_bound(part.equalities, name), name);
    parts.push_back(part);
    entries += CostOf(PerfectIndex(part), sizes).entries;
    part.equalities.clear();
  }
  return entries <= whole.entries ? parts : std::vector{need};
}

std::vector<Index> IndexesToAdd(const IndexNeed& need, const Planner& planner,
                                const EntitySizes& sizes, const std::vector<bool>& absent) {
  const auto met = [&](const IndexNeed& part) { return planner.Meet(part, absent).sure; };
  std::vector<Index> indexes;
  if (met(need)) return indexes;
  for (const IndexNeed& part : SplitIfExploding(need, sizes)) {
    if (part == need || !met(part)) indexes.push_back(PerfectIndex(part));
  }
  return indexes;
}

std::vector<Index> IndexesToAdd(const Plan& plan, const Planner& planner,
                                const EntitySizes& sizes) {
  std::vector<Index> indexes;
  for (const BranchPlan& branch : plan.branches) {
    if (branch.match.verdict == Verdict::kServed) continue;
    for (Index& index : IndexesToAdd(branch.need, planner, sizes)) {
      if (std::ranges::count(indexes, index) == 0) indexes.push_back(std::move(index));
    }
  }
  return indexes;
}

}  // namespace dowser::datastore

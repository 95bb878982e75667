#include "suggest/datastore/solver.h"

#include <algorithm>
#include <map>
#include <optional>

#include "suggest/datastore/candidates.h"
#include "suggest/datastore/index_rules.h"
#include "suggest/datastore/write_cost.h"
#include "suggest/set_cover.h"

// This is set cover. A need that a merge join is sure to meet has one element for each equality and
// for its ancestor; any other need is one element, which only an index that gives it all covers.

namespace dowser::datastore {
namespace {

using Standing = ExistingIndex::Standing;

// The aims, in fields of one number so wide that no sum of lesser ones outweighs a greater.
constexpr int kWeightFieldBits = 18;

absl::int128 WeightOf(const WriteCost& cost, bool is_new, bool is_unused) {
  absl::int128 weight = cost.entries;
  for (const bool lesser : {cost.exploding != nullptr, true, is_new, is_unused}) {
    weight = (weight << kWeightFieldBits) + (lesser ? 1 : 0);
  }
  return weight;
}

class KindSolver {
 public:
  KindSolver(std::span<const IndexNeed> needs, std::span<const ExistingIndex> existing,
             const EntitySizes& sizes, int64_t effort)
      : existing_(existing), effort_(effort) {
    Candidates candidates = CandidatesFor(needs, sizes);
    complete_ = candidates.complete;
    sets_.reserve(existing.size() + candidates.indexes.size());
    for (const ExistingIndex& one : existing) {
      pool_.Add(*one.index);
      sets_.push_back(
          {WeightOf(CostOf(*one.index, sizes), false, one.standing == Standing::kUnused)});
    }
    for (Index& index : candidates.indexes) {
      sets_.push_back({WeightOf(CostOf(index, sizes), true, false)});
      pool_.Add(std::move(index));
    }
    for (const IndexNeed& need : needs) AddElements(need);
  }

  // The first search ignores what exists, and its result is taken only if it beats that. So a
  // second run finds nothing to change, even where neither is exact.
  Solution Solve() const {
    const Cover fresh = *CoverWith([&](size_t set) { return set >= existing_.size(); });
    const bool exact = complete_ && fresh.exact;
    std::vector<size_t> best = WithExistingTwins(fresh.chosen);
    const auto consider = [&](const std::optional<Cover>& cover) {
      if (cover && Weight(cover->chosen) <= Weight(best)) best = cover->chosen;
    };
    if (!existing_.empty()) {
      if (exact) consider(CoverWith([](size_t /*set*/) { return true; }));
      consider(CoverWith([&](size_t set) {
        return set < existing_.size() && existing_[set].standing == Standing::kUsed;
      }));
    }
    Solution solution{.exact = exact};
    for (const size_t set : best) {
      if (set < existing_.size()) {
        solution.kept.push_back(set);
      } else {
        solution.added.push_back(pool_.indexes()[set]);
      }
    }
    return solution;
  }

 private:
  bool IsFixed(size_t set) const {
    return set < existing_.size() && existing_[set].standing == Standing::kFixed;
  }

  void AddElements(const IndexNeed& need) {
    const size_t count = PartCount(need);
    const bool whole = need.merging != Merging::kSure || count == 0;
    std::vector<std::vector<size_t>> holders(whole ? 1 : count);
    for (const size_t set : pool_.Usable(need)) {
      const Index& index = pool_.indexes()[set];
      if (index.ancestor != need.ancestor) continue;
      const NeedParts parts = PartsGiven(index, need);
      for (size_t part = 0; part < holders.size(); ++part) {
        if (whole ? parts.count() == count : parts[part]) holders[part].push_back(set);
      }
    }
    for (const std::vector<size_t>& sets : holders) {
      if (std::ranges::any_of(sets, [&](size_t set) { return IsFixed(set); })) continue;
      for (const size_t set : sets) sets_[set].elements.push_back(element_count_);
      ++element_count_;
    }
  }

  template <typename Predicate>
  std::optional<Cover> CoverWith(Predicate allowed) const {
    std::vector<CoverSet> sets(sets_.size());
    for (size_t set = 0; set < sets.size(); ++set) {
      if (allowed(set)) sets[set] = sets_[set];
    }
    return LightestCover(std::move(sets), element_count_, effort_);
  }

  absl::int128 Weight(const std::vector<size_t>& chosen) const {
    absl::int128 total = 0;
    for (const size_t set : chosen) total += sets_[set].weight;
    return total;
  }

  // Puts an existing index in place of each new one that does the same for no less.
  std::vector<size_t> WithExistingTwins(std::vector<size_t> chosen) const {
    std::multimap<std::vector<int>, size_t> by_elements;
    for (size_t set = 0; set < existing_.size(); ++set)
      by_elements.emplace(sets_[set].elements, set);
    for (size_t& set : chosen) {
      const auto [first, last] = by_elements.equal_range(sets_[set].elements);
      for (auto twin = first; twin != last; ++twin) {
        if (sets_[twin->second].weight < sets_[set].weight) set = twin->second;
      }
    }
    return chosen;
  }

  std::span<const ExistingIndex> existing_;
  int64_t effort_;
  bool complete_ = true;
  Planner pool_;                // The existing indexes, then the candidates.
  std::vector<CoverSet> sets_;  // One for each of them.
  int element_count_ = 0;
};

}  // namespace

Solution CheapestIndexes(std::span<const IndexNeed> needs, std::span<const ExistingIndex> existing,
                         const EntitySizes& sizes, int64_t effort) {
  return KindSolver(needs, existing, sizes, effort).Solve();
}

}  // namespace dowser::datastore

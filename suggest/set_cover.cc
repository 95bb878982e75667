#include "suggest/set_cover.h"

#include <algorithm>
#include <queue>
#include <tuple>

namespace dowser {
namespace {

// Elements that share sets, and those sets.
struct CoverPart {
  std::vector<int> elements;
  std::vector<size_t> sets;
};

class CoverSearch {
 public:
  CoverSearch(std::vector<CoverSet> sets, int element_count, int64_t effort)
      : sets_(std::move(sets)),
        holders_(element_count),
        times_covered_(element_count),
        banned_(sets_.size()),
        slack_(sets_.size()),
        effort_(effort) {
    std::vector<size_t> counts(element_count);
    for (const CoverSet& set : sets_) {
      for (const int element : set.elements) ++counts[element];
    }
    for (int element = 0; element < element_count; ++element)
      holders_[element].reserve(counts[element]);
    for (size_t set = 0; set < sets_.size(); ++set) {
      for (const int element : sets_[set].elements) holders_[element].push_back(set);
    }
  }

  std::optional<Cover> Solve() {
    if (std::ranges::any_of(holders_, [](const auto& sets) { return sets.empty(); })) return {};
    TakeForcedSets();
    while (BanDominatedSets()) TakeForcedSets();
    Cover cover{.chosen = std::exchange(taken_, {})};
    for (CoverPart& part : Parts()) {
      StartFromGreedy(part);
      cover.exact &= Branch(part, 0);
      cover.chosen.insert(cover.chosen.end(), best_.begin(), best_.end());
    }
    std::ranges::sort(cover.chosen);
    return cover;
  }

 private:
  void Count(size_t set, int change) {
    for (const int element : sets_[set].elements) times_covered_[element] += change;
  }

  // Takes each set that alone holds some element, and forgets all that is settled.
  void TakeForcedSets() {
    for (size_t element = 0; element < holders_.size(); ++element) {
      std::vector<size_t>& holders = holders_[element];
      if (times_covered_[element] > 0) continue;
      std::erase_if(holders, [&](size_t set) { return banned_[set]; });
      if (holders.size() > 1) continue;
      taken_.push_back(holders[0]);
      Count(holders[0], 1);
    }
    for (CoverSet& set : sets_) {
      std::erase_if(set.elements, [&](int element) { return times_covered_[element] > 0; });
    }
  }

  // Bans each set that another holds all of for no more weight; of equals, the first stays.
  bool BanDominatedSets() {
    bool any = false;
    for (size_t set = sets_.size(); set-- > 0 && effort_ > 0;) {
      std::vector<int>& elements = sets_[set].elements;
      if (elements.empty()) continue;
      const int rarest = std::ranges::min(elements, {}, [&](int e) { return holders_[e].size(); });
      effort_ -= elements.size() + holders_[rarest].size();
      const auto dominates = [&](size_t other) {
        const auto holds = [&](int element) {
          --effort_;
          return std::ranges::binary_search(sets_[other].elements, element);
        };
        return other != set && sets_[other].weight <= sets_[set].weight &&
               sets_[other].elements.size() >= elements.size() &&
               std::ranges::all_of(elements, holds);
      };
      if (std::ranges::none_of(holders_[rarest], dominates)) continue;
      elements.clear();
      banned_[set] = true;
      any = true;
    }
    return any;
  }

  // The smallest first, so that a hard one cannot use up the effort that the easy ones need.
  std::vector<CoverPart> Parts() const {
    std::vector<CoverPart> parts;
    std::vector<bool> element_seen(holders_.size());
    std::vector<bool> set_seen(sets_.size());
    for (size_t first = 0; first < holders_.size(); ++first) {
      if (times_covered_[first] > 0 || element_seen[first]) continue;
      CoverPart& part = parts.emplace_back(CoverPart{{static_cast<int>(first)}});
      element_seen[first] = true;
      for (size_t next = 0; next < part.elements.size(); ++next) {
        for (const size_t set : holders_[part.elements[next]]) {
          if (set_seen[set]) continue;
          set_seen[set] = true;
          part.sets.push_back(set);
          for (const int element : sets_[set].elements) {
            if (!element_seen[element]) part.elements.push_back(element);
            element_seen[element] = true;
          }
        }
      }
      std::ranges::stable_sort(part.elements, {}, [&](int e) { return holders_[e].size(); });
    }
    std::ranges::stable_sort(parts, {}, [](const CoverPart& part) { return part.elements.size(); });
    return parts;
  }

  void StartFromGreedy(const CoverPart& part) {
    const auto rank = [&](size_t set) {
      const auto gain =
          std::ranges::count_if(sets_[set].elements, [&](int e) { return times_covered_[e] == 0; });
      return std::tuple(gain / static_cast<double>(sets_[set].weight), -sets_[set].weight, ~set);
    };
    std::priority_queue<decltype(rank(0))> queue;
    for (const size_t set : part.sets) queue.push(rank(set));
    std::vector<size_t> chosen;
    while (!queue.empty()) {
      const auto stale = queue.top();
      queue.pop();
      const size_t set = ~std::get<2>(stale);
      const auto fresh = rank(set);
      if (fresh == stale) {
        chosen.push_back(set);
        Count(set, 1);
      } else if (std::get<0>(fresh) > 0) {
        queue.push(fresh);
      }
    }
    Record(chosen);
    for (const size_t set : chosen) Count(set, -1);
  }

  // Makes `chosen`, which is counted in `times_covered_`, the best cover, less its needless sets.
  void Record(std::vector<size_t> chosen) {
    std::ranges::stable_sort(chosen, std::greater(), [&](size_t set) { return sets_[set].weight; });
    best_.clear();
    best_weight_ = 0;
    std::vector<size_t> needless;
    for (const size_t set : chosen) {
      if (std::ranges::all_of(sets_[set].elements, [&](int e) { return times_covered_[e] > 1; })) {
        needless.push_back(set);
        Count(set, -1);
      } else {
        best_.push_back(set);
        best_weight_ += sets_[set].weight;
      }
    }
    for (const size_t set : needless) Count(set, 1);
  }

  // A lower bound on what the rest of a cover weighs, by dual ascent: each element in turn pays all
  // that its sets have left. Also finds the open element with the fewest sets, if any is open.
  absl::int128 Bound(const CoverPart& part, std::optional<int>& tightest) {
    for (const size_t set : part.sets) slack_[set] = sets_[set].weight;
    effort_ -= part.sets.size() + part.elements.size();
    absl::int128 bound = 0;
    size_t fewest = SIZE_MAX;
    for (const int element : part.elements) {
      if (times_covered_[element] > 0) continue;
      absl::int128 price = best_weight_;
      size_t choices = 0;
      for (const size_t set : holders_[element]) {
        if (banned_[set]) continue;
        price = std::min(price, slack_[set]);
        ++choices;
      }
      if (price > 0) {
        for (const size_t set : holders_[element]) slack_[set] -= price;
      }
      effort_ -= holders_[element].size();
      bound += price;
      if (choices < fewest) tightest = element;
      fewest = std::min(fewest, choices);
      if (bound >= best_weight_) break;
    }
    return bound;
  }

  // Whether every way to complete `taken_`, which weighs `weight`, was tried or ruled out.
  bool Branch(const CoverPart& part, absl::int128 weight) {
    std::optional<int> element;
    if (weight + Bound(part, element) >= best_weight_) return true;
    if (!element) {
      Record(taken_);
      return true;
    }
    std::vector<size_t> choices = holders_[*element];
    std::erase_if(choices, [&](size_t set) { return banned_[set]; });
    std::ranges::stable_sort(choices, {}, [&](size_t set) { return slack_[set]; });
    bool finished = true;
    for (const size_t set : choices) {
      finished = finished && effort_ > 0;
      if (!finished) break;
      taken_.push_back(set);
      Count(set, 1);
      finished = Branch(part, weight + sets_[set].weight);
      Count(set, -1);
      taken_.pop_back();
      banned_[set] = true;
    }
    for (const size_t set : choices) banned_[set] = false;
    return finished;
  }

  std::vector<CoverSet> sets_;
  std::vector<std::vector<size_t>> holders_;  // The sets that hold each element.
  std::vector<int> times_covered_;
  std::vector<bool> banned_;
  std::vector<absl::int128> slack_;
  std::vector<size_t> taken_;
  std::vector<size_t> best_;  // Of the part being searched.
  absl::int128 best_weight_ = 0;
  int64_t effort_;
};

}  // namespace

std::optional<Cover> LightestCover(std::vector<CoverSet> sets, int element_count, int64_t effort) {
  return CoverSearch(std::move(sets), element_count, effort).Solve();
}

}  // namespace dowser

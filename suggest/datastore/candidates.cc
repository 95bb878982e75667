#include "suggest/datastore/candidates.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "absl/container/flat_hash_set.h"
#include "suggest/datastore/write_cost.h"

// An index is a prefix and a postfix. Among the prefixes usable by the same needs the longest,
// which is the intersection of their equalities, is the most useful, and is dearer only by its
// arrays. So the candidates are all such intersections, with any of their arrays left out.

namespace dowser::datastore {
namespace {

constexpr size_t kMaxPrefixes = 1024;  // For one postfix.
constexpr int kMaxArrays = 6;          // In one prefix, for all their subsets to be tried.
constexpr size_t kMaskBits = 64;

using NeedsByPostfix = std::map<Postfix, std::vector<const IndexNeed*>>;

// Finds the candidates that end in one postfix. A prefix is a bit mask over `names_`.
class PrefixSearch {
 public:
  PrefixSearch(const std::vector<const IndexNeed*>& needs, const EntitySizes& sizes,
               Candidates& candidates)
      : needs_(needs), sizes_(sizes), candidates_(candidates) {
    std::set<std::string_view> names;
    for (const IndexNeed* need : needs) {
      names.insert(need->equalities.begin(), need->equalities.end());
    }
    names_.assign(names.begin(), names.end());
  }

  void Run(const NeedsByPostfix& all) {
    if (names_.size() > kMaskBits) return AddPlainCandidates();
    AddEssentialPrefixes();
    for (const IndexNeed* need : needs_) Intersect(MaskOf(*need), /*keep_whole=*/true);
    // Needs with a shorter postfix can use the rest of this one as equalities.
    const Postfix& postfix = needs_[0]->postfix;
    for (auto from = postfix.begin() + 1; from != postfix.end(); ++from) {
      const auto shorter = all.find({from, postfix.end()});
      if (shorter == all.end()) continue;
      for (const IndexNeed* need : shorter->second) {
        const auto equated = [&](const NeededColumn& needed) {
          return need->Equates(needed.column.property);
        };
        if (std::all_of(postfix.begin(), from, equated)) Intersect(MaskOf(*need), false);
      }
    }
    essential_.insert(prefixes_.begin(), prefixes_.end());
    for (const uint64_t prefix : WithCheaperVariants(essential_)) AddCandidate(prefix);
  }

 private:
  uint64_t MaskOf(const IndexNeed& need) const {
    uint64_t mask = 0;
    for (const std::string& name : need.equalities) {
      const auto found = std::ranges::lower_bound(names_, std::string_view{name});
      if (found != names_.end() && *found == name) mask |= uint64_t{1} << (found - names_.begin());
    }
    return mask;
  }

  // Enough to meet every need, however soon the search for others is cut off.
  void AddEssentialPrefixes() {
    std::map<uint64_t, uint64_t> widest_with;
    for (const IndexNeed* need : needs_) {
      const uint64_t mask = MaskOf(*need);
      if (need->merging != Merging::kSure || mask == 0) essential_.insert(mask);
      for (uint64_t rest = mask; rest != 0; rest &= rest - 1) {
        widest_with.try_emplace(rest & -rest, mask).first->second &= mask;
      }
    }
    for (const auto& [part, prefix] : widest_with) essential_.insert(prefix);
  }

  void Intersect(uint64_t mask, bool keep_whole) {
    if (prefixes_.size() > kMaxPrefixes) {
      candidates_.complete = false;
      return;
    }
    if (seen_.contains(mask)) return;
    const auto add = [&](uint64_t prefix) {
      if (seen_.insert(prefix).second) prefixes_.push_back(prefix);
    };
    for (size_t i = prefixes_.size(); i-- > 0;) add(prefixes_[i] & mask);
    if (keep_whole) add(mask);
  }

  std::set<uint64_t> WithCheaperVariants(const std::set<uint64_t>& prefixes) {
    uint64_t all_costly = 0;
    for (size_t i = 0; i < names_.size(); ++i) {
      if (LongestArray(names_[i], sizes_) > 1) all_costly |= uint64_t{1} << i;
    }
    std::set<uint64_t> variants = prefixes;
    for (const uint64_t prefix : prefixes) {
      const uint64_t costly = prefix & all_costly;
      const uint64_t cheap = prefix & ~costly;
      const bool few = std::popcount(costly) <= kMaxArrays;
      candidates_.complete &= few;
      variants.insert(cheap);
      // All subsets of the costly parts, or else each alone.
      for (uint64_t some = costly; some != 0; some = (some - 1) & (few ? costly : some)) {
        variants.insert(cheap | (few ? some : some & -some));
      }
    }
    return variants;
  }

  void AddCandidate(uint64_t prefix) {
    IndexNeed need{needs_[0]->kind, needs_[0]->ancestor, {}, needs_[0]->postfix};
    for (uint64_t rest = prefix; rest != 0; rest &= rest - 1) {
      need.equalities.emplace_back(names_[std::countr_zero(rest)]);
    }
    candidates_.indexes.push_back(PerfectIndex(need));
  }

  // For more names than a mask has bits: the perfect indexes, and one index for each name.
  void AddPlainCandidates() {
    candidates_.complete = false;
    for (const IndexNeed* need : needs_) candidates_.indexes.push_back(PerfectIndex(*need));
    for (const std::string_view name : names_) {
      candidates_.indexes.push_back(PerfectIndex(
          {needs_[0]->kind, needs_[0]->ancestor, {std::string(name)}, needs_[0]->postfix}));
    }
  }

  const std::vector<const IndexNeed*>& needs_;
  const EntitySizes& sizes_;
  Candidates& candidates_;
  std::vector<std::string_view> names_;
  std::set<uint64_t> essential_;
  std::vector<uint64_t> prefixes_;  // Closed under intersection.
  absl::flat_hash_set<uint64_t> seen_;
};

}  // namespace

Candidates CandidatesFor(std::span<const IndexNeed> needs, const EntitySizes& sizes) {
  Candidates candidates;
  // Ancestor indexes are never merged with others.
  std::map<bool, NeedsByPostfix> by_ancestor;
  for (const IndexNeed& need : needs) {
    if (need.merging == Merging::kRefused) {
      candidates.indexes.push_back(PerfectIndex(need));
    } else {
      by_ancestor[need.ancestor][need.postfix].push_back(&need);
    }
  }
  for (const auto& [ancestor, by_postfix] : by_ancestor) {
    for (const auto& [postfix, group] : by_postfix) {
      PrefixSearch(group, sizes, candidates).Run(by_postfix);
    }
  }
  return candidates;
}

}  // namespace dowser::datastore

#include "scan/values/conditions.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"
#include "scan/limits.h"

namespace dowser::scan {
namespace {

uint64_t Both(Guard a, Guard b) { return uint64_t{a} << 32 | b; }

}  // namespace

bool Conditions::exhausted() const {
  return steps_ > most_steps_ || variables_ > limits::kConditions;
}

Guard Conditions::Choose(Guard test, Guard if_true, Guard if_false) {
  if (test == kAlways || if_true == if_false) return if_true;
  if (test == kNever) return if_false;
  if (if_true == kAlways && if_false == kNever) return test;
  const size_t hash = absl::HashOf(Both(if_true, if_false), test);
  const std::array<Guard, 4> known = recent_[hash & (recent_.size() - 1)];
  if (known[0] == test && known[1] == if_true && known[2] == if_false) return known[3];
  ++steps_;
  if (exhausted()) return kNever;

  const uint32_t top = std::min(
      {branches_[test].variable, branches_[if_true].variable, branches_[if_false].variable});
  const auto given = [&](Guard Branch::*side) {
    const auto part = [&](Guard guard) {
      return branches_[guard].variable == top ? branches_[guard].*side : guard;
    };
    return Choose(part(test), part(if_true), part(if_false));
  };
  const Guard high = given(&Branch::if_true);
  const Guard result = Decision(top, high, given(&Branch::if_false));
  if (recent_.size() < branches_.size()) recent_.resize(recent_.size() * 2);
  recent_[hash & (recent_.size() - 1)] = {test, if_true, if_false, result};
  return result;
}

// Walks all the diagrams together, which makes no new formula.
std::optional<std::set<std::vector<bool>>> Conditions::Combinations(Guard given,
                                                                    std::vector<Guard> guards,
                                                                    size_t most) const {
  std::set<std::vector<bool>> combinations;
  absl::flat_hash_set<std::vector<Guard>> seen;
  guards.push_back(given);
  std::vector<std::vector<Guard>> pending = {std::move(guards)};
  while (!pending.empty()) {
    const std::vector<Guard> row = std::move(pending.back());
    pending.pop_back();
    if (row.back() == kNever || !seen.insert(row).second) continue;
    if (std::all_of(row.begin(), row.end() - 1, [](Guard guard) { return guard <= kAlways; })) {
      combinations.emplace(row.begin(), row.end() - 1);
    } else {
      const auto variable = [&](Guard guard) { return branches_[guard].variable; };
      const uint32_t top = variable(std::ranges::min(row, {}, variable));
      for (const auto side : {&Branch::if_true, &Branch::if_false}) {
        for (Guard& guard : pending.emplace_back(row)) {
          if (variable(guard) == top) guard = branches_[guard].*side;
        }
      }
    }
    if (combinations.size() > most || seen.size() * row.size() > limits::kListingSteps)
      return std::nullopt;
  }
  return combinations;
}

Guard Conditions::Decision(uint32_t variable, Guard if_true, Guard if_false) {
  if (if_true == if_false) return if_true;
  const auto [entry, is_new] =
      numbers_.try_emplace({Both(if_true, if_false), variable}, branches_.size());
  if (is_new) branches_.push_back({variable, if_true, if_false});
  return entry->second;
}

}  // namespace dowser::scan

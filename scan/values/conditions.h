#pragma once

// Boolean formulas over the outcomes of a program's tests, as a binary decision diagram. Equal
// formulas have equal numbers, so one that cannot hold is kNever.

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace dowser::scan {

using Guard = uint32_t;
inline constexpr Guard kNever = 0;
inline constexpr Guard kAlways = 1;

class Conditions {
 public:
  explicit Conditions(size_t most_steps) : most_steps_(most_steps) {}

  // A condition that has nothing to do with any other.
  Guard Fresh() { return Decision(++variables_, kAlways, kNever); }

  Guard And(Guard a, Guard b) { return Choose(a, b, kNever); }
  Guard Or(Guard a, Guard b) { return Choose(a, kAlways, b); }
  Guard Not(Guard a) { return Choose(a, kNever, kAlways); }
  Guard Without(Guard a, Guard b) { return Choose(b, kNever, a); }

  // Each way in which `guards` can turn out while `given` holds, or nothing if there are over
  // `most`.
  std::optional<std::set<std::vector<bool>>> Combinations(Guard given, std::vector<Guard> guards,
                                                          size_t most) const;

  // Past the limit of their work, the results mean nothing.
  bool exhausted() const;
  // Counts other work against the same limit.
  void Charge(size_t steps) { steps_ += steps; }
  size_t steps() const { return steps_; }

 private:
  struct Branch {
    // Earlier ones are nearer the root, so that the diagram has the shape of the code's own tests.
    uint32_t variable = UINT32_MAX;
    Guard if_true = kNever;
    Guard if_false = kNever;
  };

  Guard Choose(Guard test, Guard if_true, Guard if_false);
  Guard Decision(uint32_t variable, Guard if_true, Guard if_false);

  uint32_t variables_ = 0;
  std::vector<Branch> branches_{2};
  absl::flat_hash_map<std::pair<uint64_t, uint32_t>, Guard> numbers_;  // Of the branches.
  // Recent results of Choose(), each after its arguments, at their hash.
  std::vector<std::array<Guard, 4>> recent_{64};
  size_t steps_ = 0;
  size_t most_steps_;
};

}  // namespace dowser::scan

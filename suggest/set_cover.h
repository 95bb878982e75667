#pragma once

// Weighted set cover: reductions, then branch and bound on each connected part, starting from the
// greedy answer.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/numeric/int128.h"

namespace dowser {

struct CoverSet {
  absl::int128 weight = 1;    // Above 0.
  std::vector<int> elements;  // Ascending.
};

struct Cover {
  std::vector<size_t> chosen;  // Ascending; none of them could be left out.
  bool exact = true;           // No cover weighs less.
};

// Covers the elements from 0 up to `element_count`, if that can be done. `effort` bounds the search
// in steps, not in time, so that the answer is the same on every machine.
std::optional<Cover> LightestCover(std::vector<CoverSet> sets, int element_count, int64_t effort);

}  // namespace dowser

#pragma once

// What dowser.yaml can say about advice.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace dowser {

struct Silence {
  std::string rule;
  std::string subject;  // Empty for every subject.
};

struct AdviceSettings {
  std::vector<Silence> silences;
  int64_t index_quota = 200;
  int64_t large_offset = 1000;
  int64_t exploding_entries = 4;  // The least there can be: two arrays of two.
  int64_t sequential_writes = 20;
};

struct Threshold {
  std::string_view name;
  int64_t AdviceSettings::*value;
};

// The keys under `thresholds`.
inline constexpr std::array kThresholds = {
    Threshold{"large-offset", &AdviceSettings::large_offset},
    Threshold{"exploding-entries", &AdviceSettings::exploding_entries},
    Threshold{"sequential-writes", &AdviceSettings::sequential_writes},
};

}  // namespace dowser

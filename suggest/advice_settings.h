#pragma once

// What dowser.yaml can say about advice.

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace dowser {

struct Silence {
  std::string rule;
  std::string subject;  // Empty for every subject.
  std::string id;       // Of one finding; empty for all.

  bool operator==(const Silence&) const = default;
};

// What a DynamoDB table is like in production. Zero is for not known.
struct TableScale {
  double items = 0;
  double collection_items = 0;  // Under one partition key.
  double reads_per_second = 0;
  double writes_per_second = 0;
};

// In dollars for a million capacity units: on demand, in us-east-1.
struct Prices {
  double read_units = 0.125;
  double write_units = 0.625;
};

struct AdviceSettings {
  std::vector<Silence> silences;
  int64_t index_quota = 200;
  int64_t large_offset = 1000;
  int64_t exploding_entries = 4;  // The least there can be: two arrays of two.
  int64_t sequential_writes = 20;
  int64_t pattern_occurrences = 20;
  int64_t rare_percent = 5;
  int64_t large_collection_kb = 100;
  int64_t filter_combinations = 8;
  Prices prices;
  std::map<std::string, TableScale> tables;
  std::vector<std::string> test_only;  // Kinds and tables, in which `*` stands for any text.

  bool IsTestOnly(std::string_view name) const;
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
    Threshold{"pattern-occurrences", &AdviceSettings::pattern_occurrences},
    Threshold{"rare-percent", &AdviceSettings::rare_percent},
    Threshold{"large-collection-kb", &AdviceSettings::large_collection_kb},
    Threshold{"filter-combinations", &AdviceSettings::filter_combinations},
};

}  // namespace dowser

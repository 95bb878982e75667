#pragma once

#include <cstdint>
#include <string>

namespace dowser {

// One piece of evidence that a finding rests on.
struct Provenance {
  std::string what;  // Such as "production's statistics".
  std::string file;
  int64_t as_of = 0;  // In seconds since 1970; 0 if it is not known, or there is no such evidence.

  auto operator<=>(const Provenance&) const = default;
};

// "production's statistics (stats.json), 3 days old".
std::string Describe(const Provenance& source);

}  // namespace dowser

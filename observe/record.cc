#include "observe/record.h"

namespace dowser::observe {
namespace {

// Leaves room to add and scale counters without overflow.
constexpr int64_t kMaxCounter = int64_t{1} << 53;

}  // namespace

void MergeCounter(std::string_view name, int64_t from, int64_t& into) {
  from = std::clamp<int64_t>(from, 0, kMaxCounter);
  const bool greatest = name.starts_with("max_") || name.starts_with("last_");
  into = greatest ? std::max(into, from) : std::min(into + from, kMaxCounter);
}

void MergeCounter(std::string_view prefix, const CounterFamily& from, CounterFamily& into) {
  for (const auto& [key, value] : from) {
    if (value != 0) MergeCounter(prefix.empty() ? key : prefix, value, into[key]);
  }
}

bool IsZero(const CounterFamily& family) {
  return std::ranges::all_of(family, [](const auto& entry) { return entry.second == 0; });
}

void SetToZero(CounterFamily& family) {
  for (auto& [key, value] : family) value = 0;
}

int64_t CounterIn(const CounterFamily& family, std::string_view key) {
  const auto found = family.find(key);
  return found == family.end() ? 0 : found->second;
}

}  // namespace dowser::observe

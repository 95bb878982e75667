#pragma once

// How a record of the shape log is declared, once for its writer and its reader:
//
//   struct KindRecord {
//     static constexpr std::string_view kType = "datastore.kind";
//     struct Shape { ... };   // What identifies it: schema, never a value or key of the user's.
//     struct Counts { ... };  // What is counted for it: int64_t and CounterFamily.
//     static void Members(auto& member, auto& shape) { member("kind", shape.kind); }
//     static void Counters(auto&& counter, auto&... c) { counter("writes", c.writes...); }
//   };
//
// When two records of one shape meet, counters named max_... or last_... take the greater value,
// and all others add up. log_records.h lists the records, and docs/formats.md describes them.

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace dowser::observe {

// Counters whose names in the log are a common prefix and then their key here. References to them
// stay valid.
using CounterFamily = std::map<std::string, int64_t, std::less<>>;

// For a max_... or last_... counter.
inline void Raise(int64_t& counter, int64_t value) { counter = std::max(counter, value); }

void MergeCounter(std::string_view name, int64_t from, int64_t& into);
void MergeCounter(std::string_view prefix, const CounterFamily& from, CounterFamily& into);

bool IsZero(const CounterFamily& family);
inline bool IsZero(int64_t counter) { return counter == 0; }
void SetToZero(CounterFamily& family);
inline void SetToZero(int64_t& counter) { counter = 0; }

// 0 if absent.
int64_t CounterIn(const CounterFamily& family, std::string_view key);

// One record's counts.
template <typename Record>
struct Tally : Record::Counts {
  CounterFamily unknown;  // Those of a later release, which are carried along.
  bool withheld = false;  // If so it goes on counting, but does not reach the log.

  // Calls `counter(name, ...)` with each counter or family of all these tallies in turn.
  static void ForEachCounter(auto&& counter, auto&... tallies) {
    Record::Counters(counter, tallies...);
    counter("", tallies.unknown...);
  }

  bool empty() const {
    bool all_zero = true;
    ForEachCounter([&](std::string_view, const auto& value) { all_zero &= IsZero(value); }, *this);
    return all_zero;
  }

  void Merge(const Tally& other) {
    const auto merge = [](std::string_view name, const auto& from, auto& into) {
      if (!IsZero(from)) MergeCounter(name, from, into);
    };
    ForEachCounter(merge, other, *this);
  }

  void Clear() {
    ForEachCounter([](std::string_view, auto& value) { SetToZero(value); }, *this);
  }
};

// For a type inside a shape: `static void Members(auto& member, auto& value)`, as a record has.
template <typename Part>
struct Layout;

}  // namespace dowser::observe

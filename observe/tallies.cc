#include "observe/tallies.h"

namespace dowser::observe {

bool Tallies::DrainInto(LogRecords& records) {
  bool any = false;
  live_.ForEachTable([&](auto& table) {
    for (auto& [shape, tally] : table) any |= Drain(shape, tally, records);
  });
  return any;
}

}  // namespace dowser::observe

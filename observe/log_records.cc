#include "observe/log_records.h"

namespace dowser::observe {

size_t LogRecords::size() const {
  size_t size = 0;
  ForEachTable([&](const auto& table) { size += table.size(); });
  return size;
}

void LogRecords::Merge(const LogRecords& other) {
  other.ForEachTable([this]<typename Record>(const RecordTable<Record>& table) {
    for (const auto& [shape, tally] : table) Of<Record>()[shape].Merge(tally);
  });
}

void LogRecords::Tidy(const TestsRun& run) {
  ForEachTable([&]<typename Record>(RecordTable<Record>& table) {
    for (auto at = table.begin(); at != table.end();) {
      Tally<Record>& tally = at->second;
      bool is_gone = false;
      if constexpr (requires { tally.askers; }) {
        is_gone = tally.askers.ForgetEarlier(run);
        tally.askers.Trim();
      } else if constexpr (requires { tally.writers; }) {
        tally.writers.ForgetEarlier(run);
        tally.writers.Trim();
      } else if constexpr (requires { tally.Trim(); }) {
        tally.Trim();
      }
      at = is_gone ? table.erase(at) : std::next(at);
    }
  });
}

}  // namespace dowser::observe

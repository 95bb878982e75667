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

}  // namespace dowser::observe

#pragma once

#include <cstddef>
#include <functional>
#include <utility>

#include "base/limits.h"
#include "observe/log_records.h"

namespace dowser::observe {

// What one run is counting. A watcher asks for a record's tally once, keeps the reference, and then
// only changes its counters. From time to time those are handed over and set back to 0.
class Tallies {
 public:
  // `publish` gets a record that must reach the disk at once.
  explicit Tallies(std::function<void(const LogRecords&)> publish = {})
      : publish_(std::move(publish)) {}

  // The one tally of this record, which lasts as long as this object. Past the limit, new records
  // share one that is never handed over.
  template <typename Record>
  Tally<Record>& Track(const typename Record::Shape& shape) {
    RecordTable<Record>& table = live_.Of<Record>();
    if (const auto found = table.find(shape); found != table.end()) return found->second;
    if (full()) return overflow_.Of<Record>()[{}];
    ++size_;
    return table[shape];
  }

  bool full() const { return size_ >= limits::kShapeRecords; }

  // Hands one record over now, so that it outlasts the process.
  template <typename Record>
  void Publish(const typename Record::Shape& shape) {
    const auto found = live_.Of<Record>().find(shape);
    if (!publish_ || found == live_.Of<Record>().end()) return;
    LogRecords one;
    if (Drain(shape, found->second, one)) publish_(one);
  }

  // Hands over all that has been counted. Returns whether there was anything.
  bool DrainInto(LogRecords& records);

 private:
  template <typename Record>
  static bool Drain(const typename Record::Shape& shape, Tally<Record>& tally, LogRecords& into) {
    if (tally.withheld || tally.empty()) return false;
    into.Of<Record>()[shape].Merge(tally);
    tally.Clear();
    return true;
  }

  std::function<void(const LogRecords&)> publish_;
  LogRecords live_;
  LogRecords overflow_;
  size_t size_ = 0;
};

}  // namespace dowser::observe

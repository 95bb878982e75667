#pragma once

// What one run has counted. It knows nothing of either API: a record is a type, a shape that
// identifies it, and counters (see log_records.h).

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "base/json_text.h"
#include "base/limits.h"
#include "observe/log_records.h"

namespace dowser::observe {

// The record that counts, as `count`, the runs that logged anything.
inline constexpr std::string_view kRunRecord = "run";

// What has been counted for one record since it was last written.
class Tally {
 public:
  // The reference lasts as long as the tally.
  int64_t& Counter(std::string_view name) { return counters_[std::string(name)]; }

  // A withheld record goes on counting, but is not written.
  void set_withheld(bool withheld) { withheld_ = withheld; }

  void AppendPending(std::string& lines) const;
  void Settle();

 private:
  friend class Tallies;

  const RecordId* id_ = nullptr;
  Counters counters_;
  bool withheld_ = false;
};

// For a max_... or last_... counter.
inline void Raise(int64_t& counter, int64_t value) { counter = std::max(counter, value); }

class Tallies {
 public:
  virtual ~Tallies() = default;

  // The one tally of this record, which lasts as long as this object. Past the limit, new records
  // share a tally that is never written.
  Tally& Track(std::string_view type, const JsonText& shape);
  bool full() const { return tallies_.size() >= limits::kShapeRecords; }

  // Writes one record now, so that it outlasts the process.
  virtual void Publish(Tally& tally) = 0;

 protected:
  virtual void Warn(const std::string& message) = 0;

  std::map<RecordId, Tally> tallies_;

 private:
  Tally overflow_;
};

}  // namespace dowser::observe

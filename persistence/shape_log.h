#pragma once

// The shape log as a running server writes it. It knows nothing of either API: a record is a type,
// a shape that identifies it, and counters (see log_records.h).
//
// To log something new, in files of your own (datastore_recorder.* and datastore_log.* do so):
//  1. Choose a type name such as "dynamodb.access", and a JSON object for the shape that is the
//     same text for the same shape. It must hold no value, key or namespace of the user's.
//  2. Keep your own hash map from shape to counters. On a miss call Track(), keep the references
//     that Tally::Counter() returns, and call Publish() if the record must be on disk at once.
//  3. On a hit just change the counters: add to them, or raise those named max_... or last_....
//     Flush() collects them and sets them back to 0.
//  4. Read your type's records out of LogRecords, with json_reader.h; skip all other types.

#include <algorithm>
#include <boost/filesystem/path.hpp>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "persistence/log_records.h"
#include "suggest/json_text.h"
#include "suggest/limits.h"

namespace dowser::persistence {

inline constexpr std::string_view kDefaultShapeLog = ".dowser/shapes.jsonl";

// The record that counts, as `count`, the runs that logged anything.
inline constexpr std::string_view kRunRecord = "run";

// What has been counted for one record since it was last written.
class Tally {
 public:
  // The reference lasts as long as the log.
  int64_t& Counter(std::string_view name) { return counters_[std::string(name)]; }

  // A withheld record goes on counting, but is not written.
  void set_withheld(bool withheld) { withheld_ = withheld; }

 private:
  friend class ShapeLog;

  const RecordId* id_ = nullptr;
  Counters counters_;
  bool withheld_ = false;
};

// For a max_... or last_... counter.
inline void Raise(int64_t& counter, int64_t value) { counter = std::max(counter, value); }

class ShapeLog {
 public:
  struct Options {
    boost::filesystem::path file{std::string(kDefaultShapeLog)};
    bool fresh = false;  // Forget earlier runs.
    // Told, once for each cause, why records are not reaching the file.
    std::function<void(std::string_view)> warn;
  };

  // Never fails: a log that cannot be written is kept in memory. Unless `fresh`, touches no file
  // until there is something to write.
  explicit ShapeLog(Options options);
  ShapeLog(const ShapeLog&) = delete;
  ShapeLog& operator=(const ShapeLog&) = delete;

  // The one tally of this record, which lasts as long as the log. Past the limit, new records
  // share a tally that is never written.
  Tally& Track(std::string_view type, const JsonText& shape);
  bool full() const { return tallies_.size() >= limits::kShapeRecords; }

  // Writes one record now, so that it outlasts the process.
  void Publish(Tally& tally);

  // Writes all that has been counted. Call it about a second after activity, and at exit.
  void Flush();

  // All that is in the file, from any run, and all that is not yet there.
  LogRecords Records() const;

 private:
  static void AppendPending(const Tally& tally, std::string& lines);
  static void Settle(Tally& tally);

  std::string PendingLines() const;
  bool Write(std::string lines, bool tidy);
  absl::Status Rewrite(std::string_view lines);
  void Warn(const std::string& message);

  Options options_;
  std::map<RecordId, Tally> tallies_;
  Tally overflow_;
  bool run_counted_ = false;
  size_t appended_bytes_ = 0;   // Since this run last rewrote the file,
  size_t rewritten_bytes_ = 0;  // to this size.
  std::string last_warning_;
};

}  // namespace dowser::persistence

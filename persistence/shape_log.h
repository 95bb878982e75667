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
#include "base/json_text.h"
#include "base/limits.h"
#include "observe/log_records.h"
#include "observe/tallies.h"

namespace dowser::persistence {

inline constexpr std::string_view kDefaultShapeLog = ".dowser/shapes.jsonl";

class ShapeLog final : public observe::Tallies {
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

  void Publish(observe::Tally& tally) override;

  // Writes all that has been counted. Call it about a second after activity, and at exit.
  void Flush();

  // All that is in the file, from any run, and all that is not yet there.
  observe::LogRecords Records() const;

 private:
  std::string PendingLines() const;
  bool Write(std::string lines, bool tidy);
  absl::Status Rewrite(std::string_view lines);
  void Warn(const std::string& message) override;

  Options options_;
  bool run_counted_ = false;
  size_t appended_bytes_ = 0;   // Since this run last rewrote the file,
  size_t rewritten_bytes_ = 0;  // to this size.
  std::string last_warning_;
};

}  // namespace dowser::persistence

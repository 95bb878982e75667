#pragma once

// The text of a shape log, described in docs/shape-log.md:
//
//   log    = header record*          (logs may be concatenated)
//   header = {"format":"dowser-shape-log","version":1}
//   record = {"type":STRING,"shape":OBJECT,"counters":{NAME:INTEGER,...}}
//
// one to a line. Records of the same type and shape are one record: counters named max_... or
// last_... take the greater value, and all others add up.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace dowser::observe {

inline constexpr std::string_view kLogHeader = "{\"format\":\"dowser-shape-log\",\"version\":1}\n";

struct RecordId {
  std::string type;   // Such as "datastore.query".
  std::string shape;  // A JSON object.

  auto operator<=>(const RecordId&) const = default;
};

using Counters = std::map<std::string, int64_t, std::less<>>;

struct LogRecord {
  Counters counters;
  std::string origin;  // "FILE:LINE" of its first line, for messages.

  // 0 if absent.
  int64_t Get(std::string_view counter) const;
};

using LogRecords = std::map<RecordId, LogRecord>;

// Merges the log `text` into `records`. A last line that was cut short is left out. An error reads
// "FILE:LINE: cause".
absl::Status ParseLog(std::string_view file, std::string_view text, LogRecords& records);

// Appends one record's line, without the counters that are 0.
void AppendLogLine(const RecordId& id, const Counters& counters, std::string& out);

}  // namespace dowser::observe

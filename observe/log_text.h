#pragma once

// The text of a shape log, described in docs/formats.md:
//
//   log    = header record*          (logs may be concatenated)
//   header = {"format":"dowser-shape-log","version":1}
//   record = {"type":STRING,"shape":OBJECT,"counters":{NAME:INTEGER,...}}
//
// one to a line. Records of the same type and shape are one record.

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "base/json_text.h"
#include "observe/log_records.h"

namespace dowser::observe {

inline constexpr std::string_view kLogHeader = "{\"format\":\"dowser-shape-log\",\"version\":1}\n";

// Merges the log `text` into `records`. A last line that was cut short is left out. An error reads
// "FILE:LINE: cause".
absl::Status ParseLog(std::string_view file, std::string_view text, LogRecords& records);

// A line for each record, without the counters that are 0, and without a header.
std::string LogLines(const LogRecords& records);

// As they stand in the log.
JsonText ShapeJson(const datastore::QueryShape& shape);
JsonText ShapeJson(const dynamodb::AccessPattern& pattern);

}  // namespace dowser::observe

#pragma once

// Records in LevelDB's log format: https://github.com/google/leveldb/blob/main/doc/log_format.md

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace dowser::persistence {

// Appends to `out`, which starts `offset` bytes into the file.
void AppendLogRecord(std::string_view record, size_t offset, std::string& out);

// Stops at the first error, its own or `visit`'s, and puts "record N (byte M): " before it.
absl::Status ForEachLogRecord(std::string_view contents,
                              const std::function<absl::Status(std::string_view)>& visit);

}  // namespace dowser::persistence

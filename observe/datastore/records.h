#pragma once

// Datastore's records in the shape log, as docs/shape-log.md lists them.

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "observe/log_records.h"
#include "suggest/datastore/workload.h"

namespace dowser::observe {

inline constexpr std::string_view kQueryRecord = "datastore.query";
inline constexpr std::string_view kKindRecord = "datastore.kind";
inline constexpr std::string_view kPropertyRecord = "datastore.property";
inline constexpr std::string_view kArraysRecord = "datastore.arrays";

// The counter of a property's writes with an indexed value of this ValueType.
std::string TypeCounter(size_t type);

// The counter of the longest array under the name at this position.
std::string LengthCounter(size_t position);

// An error reads "FILE:LINE: cause".
absl::StatusOr<datastore::Workload> ReadDatastoreWorkload(const LogRecords& records);

}  // namespace dowser::observe

#pragma once

// Datastore's times are microseconds since 1970.

#include <cstdint>
#include <string>
#include <string_view>

#include "emulator/datastore/wire.h"
#include "google/protobuf/timestamp.pb.h"

namespace dowser::datastore {

// Whether it is within the years 1 to 9999.
bool IsValidTime(int64_t micros);

// Rounds down. A timestamp that is not normalised, or not within those years, gives no valid time.
int64_t ToMicros(const google::protobuf::Timestamp& time);
google::protobuf::Timestamp ToTimestamp(int64_t micros);

// The same for a Timestamp in wire format.
int64_t ReadTimestamp(std::string_view message);
template <typename Out>  // A string or a ByteWriter.
void AddTimestamp(Out& out, int field, int64_t micros);

// What stands inside such a message.
void AddTimestampFields(auto& out, int64_t seconds, int32_t nanos) {
  using google::protobuf::Timestamp;
  if (seconds != 0) wire::AddInteger(out, Timestamp::kSecondsFieldNumber, seconds);
  if (nanos != 0) wire::AddInteger(out, Timestamp::kNanosFieldNumber, nanos);
}

}  // namespace dowser::datastore

#pragma once

#include <cstddef>
#include <cstdint>

namespace dowser::web::limits {

// Above DynamoDB's 16 MB, and above Datastore's 10 MiB once that is written as JSON. It applies
// both before and after decompression.
inline constexpr size_t kBodyBytes = 32 << 20;
inline constexpr size_t kHeaderBytes = 64 << 10;
inline constexpr size_t kConnections = 10'000;
// For one HTTP/2 connection.
inline constexpr uint32_t kStreams = 1000;
inline constexpr size_t kBufferedBodyBytes = 256 << 20;
// A connection's next requests wait while this much of its output is unsent.
inline constexpr size_t kUnsentBytes = 1 << 20;

}  // namespace dowser::web::limits

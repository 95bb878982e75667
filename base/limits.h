#pragma once

// The limits that Dowser adds to production's, of which docs/limits.md has the main ones. They
// bound its memory and its stack, and each is at or above what production allows.

#include <cstddef>
#include <cstdint>

#include "absl/time/time.h"

namespace dowser::limits {

// The port. A body's limit is above DynamoDB's 16 MB, and above Datastore's 10 MiB once that is
// written as JSON. It applies both before and after decompression.
inline constexpr size_t kBodyBytes = 32 << 20;
inline constexpr size_t kHeaderBytes = 64 << 10;
inline constexpr size_t kConnections = 10'000;
inline constexpr uint32_t kStreams = 1000;  // Of one HTTP/2 connection.
// Of all requests that have not yet arrived whole, beyond the first kHeaderBytes of each
// connection.
inline constexpr size_t kArrivingBytes = 256 << 20;
// A connection's next requests wait while this much of its output is unsent.
inline constexpr size_t kUnsentBytes = 1 << 20;

// A request, parsed.
inline constexpr int kJsonNesting = 1000;
inline constexpr size_t kJsonValues = 5'000'000;  // Members' names count too.
inline constexpr size_t kMessageMemoryBytes = 256 << 20;
// Each of an entity's 20 levels takes up to five levels of messages.
inline constexpr int kMessageNesting = 130;
inline constexpr int kGqlNesting = 50;
inline constexpr size_t kStatementNesting = 256;
inline constexpr size_t kStatementKeyRanges = 4096;
inline constexpr int64_t kLegacyOperands = 4096;  // Of one parameter from before expressions.

// Datastore's state.
inline constexpr size_t kOpenTransactions = 10'000;
inline constexpr size_t kOperations = 1000;
inline constexpr size_t kLaggingWrites = 10'000;

// App Engine's state.
inline constexpr size_t kOpenQueries = 10'000;
inline constexpr size_t kOpenQueryBytes = 16 << 20;
inline constexpr size_t kMemcacheBytes = 64 << 20;
inline constexpr size_t kTaskBytes = 64 << 20;

// DynamoDB's state.
inline constexpr size_t kAccounts = 10'000;  // Access keys with tables of their own.
inline constexpr size_t kRememberedTokens = 100'000;
inline constexpr size_t kStreamBytes = 64 << 20;  // Of all of an account's streams together.
inline constexpr size_t kClosedStreams = 1000;
inline constexpr absl::Duration kLongestLag = absl::Hours(1);

// Of one entry of a log from production, or all of another export.
inline constexpr size_t kProductionRecordBytes = 64 << 20;

// Who asked.
inline constexpr size_t kOrigins = 8;            // Of one shape or finding.
inline constexpr size_t kOriginTextBytes = 500;  // A longer path or test name is cut.
inline constexpr size_t kTestsOfRun = 200'000;

// The state of both.
inline constexpr size_t kHistoryBytes = 64 << 20;  // Of the writes that a read can look behind.
inline constexpr size_t kIndexesKeptUp = 256;      // Of one kind or table: each slows every write.
inline constexpr size_t kCheckpoints = 10'000;
inline constexpr size_t kWorkers = 10'000;
inline constexpr size_t kFaultRules = 1000;
inline constexpr size_t kShapeRecords = 200'000;  // Of one run.
inline constexpr size_t kUnsaidBytes = 1 << 20;   // Of messages that stderr has not taken.

// Index files, settings and templates.
inline constexpr size_t kYamlBytes = 4 << 20;
inline constexpr int kDocumentNesting = 64;
inline constexpr size_t kMergedMembers = 1'000'000;  // By all of a template's YAML merge keys.

}  // namespace dowser::limits

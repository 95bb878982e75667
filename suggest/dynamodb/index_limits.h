#pragma once

// DynamoDB's limits on keys, indexes and partitions.
// https://docs.aws.amazon.com/amazondynamodb/latest/developerguide/Constraints.html

#include <cstddef>

namespace dowser::dynamodb {

inline constexpr size_t kPartitionKeyBytes = 2048;
inline constexpr size_t kSortKeyBytes = 1024;
inline constexpr size_t kKeyNameBytes = 255;
inline constexpr size_t kAttributesPerKeyPart = 4;
inline constexpr size_t kGlobalIndexes = 20;
inline constexpr size_t kIncludedPerIndex = 20;
inline constexpr size_t kIncludedPerTable = 100;
inline constexpr double kPartitionWriteUnitsPerSecond = 1000;

}  // namespace dowser::dynamodb

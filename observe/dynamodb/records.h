#pragma once

// The types and shapes of DynamoDB's records in the shape log, which docs/shape-log.md describes.

#include <cstdint>
#include <string_view>

#include "base/json_text.h"
#include "suggest/dynamodb/access_pattern.h"
#include "suggest/dynamodb/table_definition.h"

namespace dowser::observe {

inline constexpr std::string_view kTableRecord = "dynamodb.table";
inline constexpr std::string_view kAccessRecord = "dynamodb.access";
inline constexpr std::string_view kSequenceRecord = "dynamodb.sequence";
inline constexpr std::string_view kAttributeRecord = "dynamodb.attribute";
inline constexpr std::string_view kWriteRecord = "dynamodb.write";
inline constexpr std::string_view kPartitionRecord = "dynamodb.partition";
inline constexpr std::string_view kMoveRecord = "dynamodb.move";

JsonText TableShape(const dynamodb::TableDefinition& table);

// Leaves out what is empty or false.
JsonText PatternShape(const dynamodb::AccessPattern& pattern);

// Counters are whole numbers.
inline int64_t HalfUnits(double units) { return static_cast<int64_t>(2 * units); }

// `units`, rounded down by less than an eighth once they pass 16, so that there are few classes.
int64_t SizeClass(double units);

}  // namespace dowser::observe

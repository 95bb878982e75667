#pragma once

// Suites that make a table for each test give it a name such as orders-3fa85f64. All those tables
// are one family, orders-*, and count as one table.

#include <string>
#include <string_view>

#include "suggest/dynamodb/table_definition.h"

namespace dowser::dynamodb {

// With `*` for each part of the name that looks random.
std::string WithoutRandomParts(std::string_view name);

// With `*` for all after the last `-`, `_` or `.`, or unchanged if there is none.
std::string WithoutLastPart(std::string_view name);

inline bool IsFamilyName(std::string_view name) { return name.find('*') != std::string_view::npos; }

// What the log calls a family: "orders-* (PK, SK)". Tables with other keys are another family.
std::string WithKeyNames(std::string_view family, const KeySchema& key);
std::string_view WithoutKeyNames(std::string_view name);

}  // namespace dowser::dynamodb

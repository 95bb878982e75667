#pragma once

// The parameters from before expressions, lowered to expressions. Each gives none if its
// parameter is absent.

#include <string_view>

#include "absl/status/statusor.h"
#include "emulator/dynamodb/expressions/expression.h"
#include "emulator/dynamodb/wire/input.h"
#include "emulator/dynamodb/wire/value_reader.h"

namespace dowser::dynamodb {

// `parameter` is Expected, KeyConditions, QueryFilter or ScanFilter.
absl::StatusOr<Expression> LowerConditions(const Input& input, std::string_view parameter,
                                           const ValueReader& values);

absl::StatusOr<Expression> LowerAttributeUpdates(const Input& input, const ValueReader& values);

absl::StatusOr<Expression> LowerAttributesToGet(const Input& input);

}  // namespace dowser::dynamodb

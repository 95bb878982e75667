#pragma once

#include "absl/status/statusor.h"
#include "emulator/dynamodb/expressions/expression.h"
#include "emulator/dynamodb/values/value.h"

namespace dowser::dynamodb {

// What the actions of a kList, or none, make of `item`. Each reads the item as it was before.
absl::StatusOr<Value> ApplyUpdate(const Expression& update, Value item, Arena& arena);

}  // namespace dowser::dynamodb

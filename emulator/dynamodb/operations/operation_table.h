#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "emulator/dynamodb/operations/operations.h"

namespace dowser::dynamodb {

struct Operation {
  std::string_view name;
  Handler* handler = nullptr;  // Null for one that only makes sense in the cloud.
  Wording wording = Wording::kOlder;
  bool may_wait = false;  // For the background.
};

// Fails, as a client is to hear it, unless Dowser serves an operation of exactly this name.
absl::StatusOr<const Operation*> FindOperation(std::string_view name);

// In any letter case.
bool HasOperationNamed(std::string_view name);

}  // namespace dowser::dynamodb

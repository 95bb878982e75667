#pragma once

#include "absl/status/status.h"
#include "base/messages.h"

namespace dowser::cli {

inline constexpr int kExitOk = 0;
inline constexpr int kExitFindings = 1;
inline constexpr int kExitBadInput = 2;

// Says what went wrong, and returns kExitBadInput.
inline int Fail(const absl::Status& error) {
  SayError(error);
  return kExitBadInput;
}

}  // namespace dowser::cli

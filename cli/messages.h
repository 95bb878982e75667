#pragma once

#include <string_view>

#include "absl/status/status.h"

namespace dowser::cli {

inline constexpr int kExitOk = 0;
inline constexpr int kExitFindings = 1;
inline constexpr int kExitBadInput = 2;

// Writes "dowser: `message`" and a newline to stderr, in one piece.
void Say(std::string_view message);

// Writes the error's message to stderr, and returns kExitBadInput.
int Fail(const absl::Status& error);

}  // namespace dowser::cli

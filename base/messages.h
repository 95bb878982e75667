#pragma once

#include <string_view>

#include "absl/status/status.h"

namespace dowser {

// Writes "dowser: `message`" and a newline to stderr, in one piece.
void Say(std::string_view message);

// Says the error's message, with its control characters escaped.
void SayError(const absl::Status& error);

}  // namespace dowser

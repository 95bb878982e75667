#pragma once

// The standard streams.

#include <cstddef>
#include <string_view>

#include "absl/time/time.h"

namespace dowser::os {

bool OutputIsTerminal();
bool ErrorIsTerminal();

// Writes as much of `text` to stderr as it takes before it has been full for `patience`. Returns
// how much is done with, which is all of it if stderr is closed.
size_t WriteToError(std::string_view text, absl::Duration patience);

}  // namespace dowser::os

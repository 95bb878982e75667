#pragma once

// Adds to the `silence` list of dowser.yaml, and leaves all its other lines as they are.

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "suggest/advice_settings.h"

namespace dowser::persistence {

// `text`, which is that of `file`, with the silence first in its list. The result has been read
// back. `reason` may be empty.
absl::StatusOr<std::string> WithSilence(const std::string& file, std::string text,
                                        const Silence& silence, std::string_view reason);

// Does so in the nearest dowser.yaml, or else in a new one in the working folder. Returns its path.
absl::StatusOr<std::string> WriteSilence(const Silence& silence, std::string_view reason);

}  // namespace dowser::persistence

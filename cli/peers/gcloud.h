#pragma once

// Dowser when it is run under the name "gcloud".

#include <string>
#include <variant>
#include <vector>

#include "cli/launch.h"

namespace dowser::cli {

// Does what the arguments ask and returns the exit status, or becomes the real gcloud. For an
// emulator that this process is to run itself, returns how.
std::variant<int, PeerMapping> RunAsGcloud(const std::vector<std::string>& arguments);

}  // namespace dowser::cli

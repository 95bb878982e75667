#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "suggest/evidence.h"

namespace dowser::persistence {

// Adds what these files, and those in these folders, say of production. Each record's kind is told
// from its content. Fails for a file that is not recognised, and for a path that yields nothing.
absl::Status AddProduction(const std::vector<std::string>& paths, Evidence& evidence);

}  // namespace dowser::persistence

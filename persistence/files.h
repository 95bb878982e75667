#pragma once

#include <boost/filesystem/path.hpp>
#include <string>

#include "absl/status/statusor.h"

namespace dowser::persistence {

// The whole file. An error reads "FILE: cause", and is NOT_FOUND if there is no such file.
absl::StatusOr<std::string> ReadFile(const boost::filesystem::path& file);

}  // namespace dowser::persistence

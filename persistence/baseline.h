#pragma once

#include <boost/filesystem/path.hpp>
#include <set>
#include <string>

#include "absl/status/statusor.h"

namespace dowser::persistence {

// The ids of the findings in `file`, a report in JSON. An error reads "FILE:LINE: cause".
absl::StatusOr<std::multiset<std::string>> ReadBaseline(const boost::filesystem::path& file);

}  // namespace dowser::persistence

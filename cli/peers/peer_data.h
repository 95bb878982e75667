#pragma once

#include <string>

namespace dowser::cli {

// If `folder` has another emulator's data and none of ours, a line that says how to bring it over.
// Otherwise empty.
std::string NoticeOfPeerData(const std::string& folder);

}  // namespace dowser::cli

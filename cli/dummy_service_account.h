#pragma once

#include <string>

namespace dowser::cli {

// A Google credentials file whose tokens come from the Dowser at `url`, and not from Google. A
// client that finds its project nowhere else takes this one, instead of asking a metadata server.
std::string DummyServiceAccount(const std::string& url, const std::string& project);

}  // namespace dowser::cli

#pragma once

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "cli/server_options.h"

namespace dowser::cli {

// A server to start, and how to tell whoever started it that it is ready.
struct Launch {
  ServerOptions options;
  // Called once it is listening. Returns the text to print.
  std::function<absl::StatusOr<std::string>(const Address&)> announce;
  bool announces_on_stdout = false;
};

// Lays another emulator's command line over our own options.
using PeerMapping = std::function<absl::StatusOr<Launch>(const ServerOptions&)>;

// Returns the exit status.
int RunServe(const Launch& launch);

}  // namespace dowser::cli

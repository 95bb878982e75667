#pragma once

#include <string>

#include "absl/status/status.h"
#include "cli/private_folder.h"
#include "cli/process.h"
#include "cli/server_options.h"

namespace dowser::cli {

// The project that the environment names, or else "dowser".
std::string DefaultProject();

// Points clients at the emulator, and names a project and a region where this process has none.
Environment EnvironmentForClients(const Address& address);

void AddDummyAwsKeys(Environment& environment);

// Keeps a client that ignores the emulator's address from real data. The files that stand in for
// real credentials last as long as this object.
class DummyCredentials {
 public:
  absl::Status AddTo(Environment& environment);

 private:
  PrivateFolder folder_;
};

}  // namespace dowser::cli

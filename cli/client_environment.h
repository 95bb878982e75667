#pragma once

#include <string>

#include "absl/status/status.h"
#include "base/os/private_folder.h"
#include "base/os/process.h"
#include "server/options.h"

namespace dowser::cli {

// Points clients at the emulator, and names a project and a region where this process has none.
os::Environment EnvironmentForClients(const server::Address& address);

void AddDummyAwsKeys(os::Environment& environment);

// Keeps a client that ignores the emulator's address from real data. The files that stand in for
// real credentials last as long as this object.
class DummyCredentials {
 public:
  absl::Status AddTo(os::Environment& environment);

 private:
  os::PrivateFolder folder_;
};

}  // namespace dowser::cli

#pragma once

#include <boost/filesystem/path.hpp>

#include "absl/status/status.h"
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
  DummyCredentials() = default;
  DummyCredentials(const DummyCredentials&) = delete;
  DummyCredentials& operator=(const DummyCredentials&) = delete;
  ~DummyCredentials();

  absl::Status AddTo(Environment& environment);

 private:
  boost::filesystem::path folder_;
};

}  // namespace dowser::cli

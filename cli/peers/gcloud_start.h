#pragma once

// What gcloud's commands that start an emulator mean, in terms of our options.

#include <boost/filesystem/path.hpp>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/launch.h"

namespace CLI {
class App;
}  // namespace CLI

namespace dowser::cli {

// gcloud's flags that `serve` does not have anyway.
struct GcloudFlags {
  std::string project;
  bool store_on_disk = true;
  bool firestore_mode = false;
};

void AddGcloudFlags(CLI::App& command, GcloudFlags& flags);

// `serve` with those flags, but with Dowser's defaults.
Launch LaunchOfServe(server::ServerOptions options, const GcloudFlags& flags);

// `gcloud ... emulators PRODUCT start`, as run in `folder`: `flags` is its command line without
// those words. The flags win over the options that the user gave us, and those over gcloud's
// defaults.
struct GcloudStart {
  std::string product;  // "datastore" or "firestore".
  std::vector<std::string> flags;
  boost::filesystem::path folder;
};
absl::StatusOr<Launch> LaunchOfGcloud(const GcloudStart& start, server::ServerOptions options);

// Where the datastore commands keep their data and env.yaml, unless --data-dir says otherwise.
boost::filesystem::path GcloudDataDir();

}  // namespace dowser::cli

#pragma once

// dowser.yaml, as docs/configuration.md describes it.

#include <boost/filesystem/path.hpp>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "suggest/advice_settings.h"

namespace dowser::persistence {

struct ConfigOption {
  std::string command;  // Empty if it is for every command that has the option.
  std::string name;     // As on the command line, without the leading dashes.
  std::vector<std::string> values;
  int line = 0;
};

struct Config {
  boost::filesystem::path file;       // Relative to the working folder; empty if there is none.
  std::vector<ConfigOption> options;  // Their names and values are not yet checked.
  AdviceSettings advice;
};

// An error reads "FILE:LINE: cause".
absl::StatusOr<Config> ParseConfig(const boost::filesystem::path& file, std::string_view text);

// From the working folder or the nearest one above it that has a dowser.yaml.
absl::StatusOr<Config> LoadNearestConfig();

}  // namespace dowser::persistence

#pragma once

#include <string>
#include <vector>

#include "cli/launch.h"

namespace CLI {
class App;
}  // namespace CLI

namespace dowser::cli {

// The parts of a command line that CLI11 does not see.
struct Invocation {
  std::vector<std::string> exec_command;
  PeerMapping peer;  // If set, it turns `serve` into what another emulator's command line asks for.
};

// Adds exec, serve, env, import, export and salvage. The one that is chosen runs at the end of
// parsing, and sets `exit_status`.
void AddServerCommands(CLI::App& app, Invocation invocation, int& exit_status);

}  // namespace dowser::cli

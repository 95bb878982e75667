#pragma once

#include <string>
#include <vector>

namespace CLI {
class App;
}  // namespace CLI

namespace dowser::cli {

// Adds exec, serve, env, import, export and salvage. The one that is chosen runs at the end of
// parsing, and sets `exit_status`.
void AddServerCommands(CLI::App& app, std::vector<std::string> exec_command, int& exit_status);

}  // namespace dowser::cli

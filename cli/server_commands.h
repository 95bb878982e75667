#pragma once

namespace CLI {
class App;
}  // namespace CLI

namespace dowser::cli {

// Adds exec, serve and env. The one that is chosen runs at the end of parsing, and sets
// `exit_status`.
void AddServerCommands(CLI::App& app, int& exit_status);

}  // namespace dowser::cli

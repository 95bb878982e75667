#pragma once

namespace CLI {
class App;
}  // namespace CLI

namespace dowser::cli {

// Adds check, suggest, explain and indexes. The one that is chosen runs at the end of parsing, and
// sets `exit_status`.
void AddAdviceCommands(CLI::App& app, int& exit_status);

}  // namespace dowser::cli

#pragma once

namespace CLI {
class App;
}  // namespace CLI

namespace dowser::cli {

// Adds `completion`, which prints a shell's script for all the commands and options of `app`.
void AddCompletionCommand(CLI::App& app, int& exit_status);

}  // namespace dowser::cli

#include <CLI/CLI.hpp>
#include <algorithm>
#include <string_view>

#include "cli/advice_commands.h"
#include "cli/messages.h"
#include "cli/option_sources.h"
#include "cli/server_commands.h"

int main(int argc, char** argv) {
  namespace cli = dowser::cli;
  CLI::App app("Emulates Cloud Datastore and DynamoDB, and writes the indexes your queries need.",
               "dowser");
  app.set_version_flag("--version", "dowser " DOWSER_VERSION);
  app.require_subcommand(1);
  int exit_status = cli::kExitOk;
  // What follows exec's "--" must not pass through CLI11, which would split "[a,b]".
  char** const end = argv + argc;
  const bool exec = argc > 1 && std::string_view(argv[1]) == "exec";
  char** const dashes = exec ? std::find(argv, end, std::string_view("--")) : end;
  cli::AddServerCommands(app, {dashes == end ? end : dashes + 1, end}, exit_status);
  cli::AddAdviceCommands(app, exit_status);
  cli::ReadOptionsFromEnvironmentAndConfig(app);
  app.footer(
      "Start with: dowser exec -- npm test\nSee a command's options with: dowser COMMAND --help");
  try {
    app.parse(static_cast<int>(dashes - argv), argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? cli::kExitOk : cli::kExitBadInput;
  }
  return exit_status;
}

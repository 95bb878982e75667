#include <CLI/CLI.hpp>

#include "cli/messages.h"

int main(int argc, char** argv) {
  CLI::App app("Emulates Cloud Datastore and DynamoDB, and writes the indexes your queries need.",
               "dowser");
  app.set_version_flag("--version", "dowser " DOWSER_VERSION);
  app.require_subcommand(1);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? dowser::cli::kExitOk : dowser::cli::kExitBadInput;
  }
  return dowser::cli::kExitOk;
}

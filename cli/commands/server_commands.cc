#include "cli/commands/server_commands.h"

#include <CLI/CLI.hpp>
#include <memory>
#include <string>

#include "cli/commands/data_options.h"
#include "cli/exit_status.h"
#include "cli/peers/gcloud_start.h"
#include "cli/server_flags.h"

namespace dowser::cli {
namespace {

void AddExec(CLI::App& app, std::vector<std::string> command, int& exit_status) {
  const auto options = std::make_shared<ExecOptions>(ExecOptions{.command = std::move(command)});
  CLI::App& exec = *app.add_subcommand(
      "exec", "Run a command against a private emulator, and add the indexes it needs");
  AddServerOptions(exec, options->server);
  exec.add_flag("--keep-credentials", options->keep_credentials,
                "Leave the command its real cloud credentials instead of dummies");
  exec.add_flag("--shim", options->shim,
                "Also stand in for the gcloud with which the command starts its own emulator");
  exec.footer(
      "The command and its arguments follow --:\n"
      "  dowser exec -- npm test                     add missing indexes to index.yaml\n"
      "  dowser exec --require-indexes -- npm test   fail if one is missing");
  exec.callback([options, &exec, &exit_status] {
    NoteGivenOptions(exec, options->server);
    if (options->command.empty()) throw CLI::RequiredError("A command after --");
    exit_status = RunExec(*options);
  });
}

void AddServe(CLI::App& app, PeerMapping peer, int& exit_status) {
  const auto options = std::make_shared<server::ServerOptions>();
  const auto gcloud = std::make_shared<GcloudFlags>();
  CLI::App& serve = *app.add_subcommand("serve", "Run the emulator until it is interrupted");
  AddServerOptions(serve, *options);
  AddGcloudFlags(serve, *gcloud);
  serve.footer("Point clients at it with: eval \"$(dowser env)\"");
  serve.callback([options, gcloud, peer = std::move(peer), &serve, &exit_status] {
    NoteGivenOptions(serve, *options);
    const absl::StatusOr<Launch> launch = peer ? peer(*options) : LaunchOfServe(*options, *gcloud);
    exit_status = launch.ok() ? RunServe(*launch) : Fail(launch.status());
  });
}

CLI::App& AddTransfer(CLI::App& app, const std::string& name, const std::string& description,
                      TransferOptions& options) {
  CLI::App& command = *app.add_subcommand(name, description);
  command.add_option("path", options.path, "The file or folder")->required();
  command
      .add_option("--url", options.url,
                  "The running Dowser, which needs --allow-files for the path")
      ->capture_default_str();
  command
      .add_option("--data-dir", options.data_dir,
                  "Work on this data folder instead of a running Dowser")
      ->type_name("DIR");
  command.add_option("--access-key", options.access_key,
                     "Use this access key's tables instead of the shared ones");
  return command;
}

void AddDataCommands(CLI::App& app, int& exit_status) {
  const auto in = std::make_shared<TransferOptions>();
  CLI::App& importing =
      AddTransfer(app, "import",
                  "Add a fixture, a Datastore or DynamoDB export, or scan output to the data", *in);
  importing.add_option("--project", in->project,
                       "Where a lone project goes, or the one to take out of several");
  importing.add_option("--table", in->table,
                       "Where a lone table goes, or the one to take out of several");
  importing.callback([in, &exit_status] { exit_status = RunImport(*in); });

  const auto out = std::make_shared<TransferOptions>();
  CLI::App& exporting = AddTransfer(app, "export", "Write the data to a new file or folder", *out);
  exporting.add_option("--format", out->format, "Not needed for a path that ends in .jsonl")
      ->check(CLI::IsMember({"jsonl", "datastore", "dynamodb"}));
  exporting.add_option("--project", out->project, "Export only this project");
  exporting.add_option("--table", out->table, "Export only this table");
  exporting.callback([out, &exit_status] { exit_status = RunExport(*out); });

  const auto folders = std::make_shared<std::pair<std::string, std::string>>();
  CLI::App& salvage = *app.add_subcommand(
      "salvage", "Copy what can be read of a damaged data folder into a new one");
  salvage.add_option("damaged", folders->first, "It is not changed")->required();
  salvage.add_option("new", folders->second, "It must not exist")->required();
  salvage.callback(
      [folders, &exit_status] { exit_status = RunSalvage(folders->first, folders->second); });
}

}  // namespace

void AddServerCommands(CLI::App& app, Invocation invocation, int& exit_status) {
  AddExec(app, std::move(invocation.exec_command), exit_status);
  AddServe(app, std::move(invocation.peer), exit_status);

  const auto address = std::make_shared<server::Address>();
  CLI::App& env =
      *app.add_subcommand("env", "Print the environment that points clients at a running emulator");
  AddAddressOptions(env, *address);
  env.footer("Example:\n  eval \"$(dowser env --port 8081)\"");
  env.callback([address, &exit_status] { exit_status = RunEnv(*address); });

  AddDataCommands(app, exit_status);
}

}  // namespace dowser::cli

#include "cli/server_commands.h"

#include <CLI/CLI.hpp>
#include <memory>
#include <string>

#include "absl/strings/numbers.h"
#include "absl/time/time.h"
#include "cli/data_options.h"
#include "cli/server_options.h"

namespace dowser::cli {
namespace {

// As gcloud takes it: "HOST:PORT", "[IPV6]:PORT", ":PORT" or "HOST".
void SetHostPort(const std::string& text, Address& address) {
  const size_t colon = text.ends_with(']') ? std::string::npos : text.rfind(':');
  std::string host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  address.host = host.empty() ? "localhost" : host;
  if (colon == std::string::npos) return;
  uint32_t port = 0;
  if (!absl::SimpleAtoi(text.substr(colon + 1), &port) || port > UINT16_MAX) {
    throw CLI::ValidationError("--host-port", "expected HOST:PORT, not " + text);
  }
  address.port = port;
}

void AddAddressOptions(CLI::App& command, Address& address) {
  command.add_option("--host", address.host, "The address to listen on")->capture_default_str();
  command.add_option("--port", address.port, "The port; 0 picks a free one")->capture_default_str();
  command
      .add_option_function<std::string>(
          "--host-port", [&address](const std::string& text) { SetHostPort(text, address); },
          "Both at once, as gcloud spells it")
      ->type_name("HOST:PORT");
}

// An option with two values, of which the first is the default.
template <typename Enum>
void AddChoice(CLI::App& command, const std::string& name, Enum& target,
               std::pair<const char*, Enum> first, std::pair<const char*, Enum> second,
               const std::string& description) {
  command
      .add_option_function<std::string>(
          name,
          [&target, first, second](const std::string& chosen) {
            target = (chosen == first.first ? first : second).second;
          },
          description)
      ->transform(CLI::IsMember({first.first, second.first}, CLI::ignore_case))
      ->default_str(first.first);
}

void AddDatastoreOptions(CLI::App& command, datastore::Options& options) {
  using datastore::ConcurrencyMode;
  using datastore::IdPolicy;
  AddChoice(command, "--auto-id-policy", options.id_policy, {"scattered", IdPolicy::kScattered},
            {"sequential", IdPolicy::kSequential}, "How Datastore chooses ids");
  AddChoice(command, "--concurrency-mode", options.concurrency,
            {"pessimistic", ConcurrencyMode::kPessimistic},
            {"optimistic", ConcurrencyMode::kOptimistic}, "How Datastore transactions contend");
  command
      .add_option_function<std::string>(
          "--lock-wait",
          [&options](const std::string& text) {
            if (!absl::ParseDuration(text, &options.lock_wait) ||
                options.lock_wait < absl::ZeroDuration() || options.lock_wait > absl::Hours(1)) {
              throw CLI::ValidationError("--lock-wait",
                                         "expected a time up to 1h, such as 500ms or 2s");
            }
          },
          "How long a write waits for a transaction's locks before it is ABORTED")
      ->type_name("TIME")
      ->default_str(absl::FormatDuration(options.lock_wait));
  command
      .add_option("--consistency", options.consistency,
                  "The chance that a Datastore query without an ancestor sees a recent write")
      ->check(CLI::Range(0.0, 1.0))
      ->capture_default_str();
}

// A repeated option gathers its values, one for each time it is given.
CLI::Option* AddList(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                     const std::string& description) {
  return command.add_option(name, values, description)
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void AddDataOptions(CLI::App& command, DataOptions& options) {
  command
      .add_option("--data-dir", options.data_dir, "Keep the data in this folder, across restarts")
      ->type_name("DIR");
  command.add_flag("--allow-reset", options.allow_reset,
                   "Let POST /reset erase the data in that folder");
  AddList(command, "--seed", options.seeds,
          "Start with this fixture or export, and return to it at each reset")
      ->type_name("FILE");
  command
      .add_option("--import-data", options.import_data,
                  "Import this export or fixture at the start")
      ->type_name("FILE");
  command
      .add_option("--export-on-exit", options.export_on_exit,
                  "At the end, export into a new folder inside this one, or to a new .jsonl file")
      ->type_name("DIR");
  command
      .add_option("--allow-files", options.allow_files,
                  "Let clients import from and export to paths inside this folder")
      ->type_name("DIR");
}

void AddDynamoDbOptions(CLI::App& command, DynamoDbOptions& options) {
  AddList(command, "--tables", options.table_files,
          "Create DynamoDB tables from CreateTable JSON, CloudFormation, SAM, serverless.yml or a "
          "NoSQL Workbench model")
      ->type_name("FILE");
  AddList(command, "--table-var", options.table_variables,
          "A value for a parameter or variable in those files")
      ->type_name("NAME=VALUE");
  command.add_flag("--isolate-access-keys", options.service.isolate_access_keys,
                   "Give each AWS access key its own copy of the tables");
  command.add_flag("--enforce-throughput", options.service.enforce_throughput,
                   "Throttle DynamoDB requests past provisioned and per-partition throughput");
}

void AddServerOptions(CLI::App& command, ServerOptions& options) {
  command.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  AddAddressOptions(command, options.address);
  command
      .add_option("--index-file", options.indexes.index_file,
                  "The index.yaml or datastore-indexes.xml to read and add to")
      ->type_name("FILE")
      ->capture_default_str();
  command.add_flag("--require-indexes", options.indexes.require_indexes,
                   "Refuse a query that lacks its index, as production does");
  command.add_flag("--no-index-updates", options.indexes.no_index_updates,
                   "Answer every query, but leave the index file alone");
  command
      .add_option("--shape-log", options.shape_log, "Where to log the shapes of queries and writes")
      ->type_name("FILE")
      ->capture_default_str();
  command.add_flag("--fresh-log", options.fresh_log, "Forget the shapes of earlier runs");
  AddDatastoreOptions(command, options.datastore);
  AddDynamoDbOptions(command, options.dynamodb);
  AddDataOptions(command, options.data);
  AddList(command, "--fault", options.faults,
          "Start with this fault rule, such as {\"fault\":\"throttle\",\"probability\":0.1}")
      ->type_name("JSON");
  AddList(command, "--allow-origin", options.browsers.origins,
          "Let browser pages from this origin call the server")
      ->type_name("ORIGIN");
  AddList(command, "--allow-host", options.browsers.hosts,
          "Let a browser reach the server by this host name")
      ->type_name("NAME");
}

void AddExec(CLI::App& app, std::vector<std::string> command, int& exit_status) {
  const auto options = std::make_shared<ExecOptions>(ExecOptions{.command = std::move(command)});
  CLI::App& exec = *app.add_subcommand(
      "exec", "Run a command against a private emulator, and add the indexes it needs");
  AddServerOptions(exec, options->server);
  exec.add_flag("--keep-credentials", options->keep_credentials,
                "Leave the command its real cloud credentials instead of dummies");
  exec.footer(
      "The command and its arguments follow --:\n"
      "  dowser exec -- npm test                     add missing indexes to index.yaml\n"
      "  dowser exec --require-indexes -- npm test   fail if one is missing");
  exec.callback([options, &exit_status] {
    if (options->command.empty()) throw CLI::RequiredError("A command after --");
    exit_status = RunExec(*options);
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
  importing.add_option("--project", in->project, "Put all entities in this project");
  importing.add_option("--table", in->table, "Put all items in this table");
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

void AddServerCommands(CLI::App& app, std::vector<std::string> exec_command, int& exit_status) {
  AddExec(app, std::move(exec_command), exit_status);

  const auto options = std::make_shared<ServerOptions>();
  CLI::App& serve = *app.add_subcommand("serve", "Run the emulator until it is interrupted");
  AddServerOptions(serve, *options);
  serve.footer("Point clients at it with: eval \"$(dowser env)\"");
  serve.callback([options, &exit_status] { exit_status = RunServe(*options); });

  const auto address = std::make_shared<Address>();
  CLI::App& env =
      *app.add_subcommand("env", "Print the environment that points clients at a running emulator");
  AddAddressOptions(env, *address);
  env.footer("Example:\n  eval \"$(dowser env --port 8081)\"");
  env.callback([address, &exit_status] { exit_status = RunEnv(*address); });

  AddDataCommands(app, exit_status);
}

}  // namespace dowser::cli

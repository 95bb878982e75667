#include "cli/server_flags.h"

#include <CLI/CLI.hpp>
#include <string>

#include "absl/time/time.h"
#include "base/text.h"
#include "cli/commands/source_scan.h"

namespace dowser::cli {
namespace {

// As gcloud takes it: "HOST:PORT", "[IPV6]:PORT", ":PORT" or "HOST".
void SetHostPort(const std::string& text, server::Address& address) {
  const size_t colon = text.ends_with(']') ? std::string::npos : text.rfind(':');
  std::string host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  address.host = host.empty() ? "localhost" : host;
  if (colon == std::string::npos) return;
  const std::optional<uint16_t> port = ParsePort(text.substr(colon + 1));
  if (!port) throw CLI::ValidationError("--host-port", "expected HOST:PORT, not " + text);
  address.port = *port;
}

// An option with a few values, of which the first is the default.
template <typename Enum>
void AddChoice(CLI::App& command, const std::string& name, Enum& target,
               const std::vector<std::pair<std::string, Enum>>& choices,
               const std::string& description) {
  command
      .add_option_function<std::string>(
          name,
          [&target, choices](const std::string& chosen) {
            target =
                std::ranges::find(choices, chosen, &std::pair<std::string, Enum>::first)->second;
          },
          description)
      ->transform(CLI::IsMember(choices, CLI::ignore_case))
      ->default_str(choices[0].first);
}

void AddTime(CLI::App& command, const std::string& name, absl::Duration& target,
             absl::Duration most, const std::string& description) {
  const auto read = [&target, name, most](const std::string& text) {
    if (absl::ParseDuration(text, &target) && target >= absl::ZeroDuration() && target <= most)
      return;
    throw CLI::ValidationError(
        name, "expected a time up to " + absl::FormatDuration(most) + ", such as 500ms or 2s");
  };
  command.add_option_function<std::string>(name, read, description)
      ->type_name("TIME")
      ->default_str(absl::FormatDuration(target));
}

void AddDatastoreOptions(CLI::App& command, datastore::Options& options) {
  using datastore::ConcurrencyMode;
  using datastore::IdPolicy;
  AddChoice(command, "--auto-id-policy", options.id_policy,
            {{"scattered", IdPolicy::kScattered}, {"sequential", IdPolicy::kSequential}},
            "How Datastore chooses ids");
  AddChoice(command, "--concurrency-mode", options.concurrency,
            {{"pessimistic", ConcurrencyMode::kPessimistic},
             {"optimistic", ConcurrencyMode::kOptimistic},
             {"entity-groups", ConcurrencyMode::kEntityGroups}},
            "How Datastore transactions contend");
  AddTime(command, "--lock-wait", options.lock_wait, absl::Hours(1),
          "How long a write waits for a transaction's locks before it is ABORTED");
  command
      .add_option("--consistency", options.lag.consistency,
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

void AddDataOptions(CLI::App& command, server::DataOptions& options) {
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
  command
      .add_option_function<size_t>(
          "--max-memory", [&options](size_t bytes) { options.max_memory = bytes; },
          "Refuse writes past this much memory; by default 3/4 of the machine's or the "
          "container's, and 0 is no limit")
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false).description(""))
      ->type_name("SIZE");
}

void AddDynamoDbOptions(CLI::App& command, server::DynamoDbOptions& options) {
  AddList(
      command, "--tables", options.table_files,
      "Create DynamoDB tables from CreateTable JSON, CloudFormation, SAM, serverless.yml, cdk.out, "
      "Terraform's JSON or a NoSQL Workbench model")
      ->type_name("FILE");
  AddList(command, "--table-var", options.table_variables,
          "A value for a parameter or variable in those files")
      ->type_name("NAME=VALUE");
  AddTime(command, "--ttl-delay", options.engine.ttl_delay, absl::Hours(24 * 365),
          "How long a DynamoDB item stays after its time to live has passed");
  command.add_flag("--isolate-access-keys", options.isolate_access_keys,
                   "Give each AWS access key its own copy of the tables");
  command.add_flag("--enforce-throughput", options.engine.enforce_throughput,
                   "Throttle DynamoDB requests past provisioned and per-partition throughput");
}

}  // namespace

void AddAddressOptions(CLI::App& command, server::Address& address) {
  command.add_option("--host", address.host, "The address to listen on")->capture_default_str();
  command.add_option("--port", address.port, "The port; 0 picks a free one")->capture_default_str();
  command
      .add_option_function<std::string>(
          "--host-port", [&address](const std::string& text) { SetHostPort(text, address); },
          "Both at once, as gcloud spells it")
      ->type_name("HOST:PORT");
}

void AddServerOptions(CLI::App& command, server::ServerOptions& options) {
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
  command.add_flag_callback(
      "--log-requests",
      [&options] { options.datastore.log_requests = options.dynamodb.engine.log_requests = true; },
      "Print each request's test, operation, shape, index, cost and outcome");
  AddDatastoreOptions(command, options.datastore);
  AddDynamoDbOptions(command, options.dynamodb);
  AddDataOptions(command, options.data);
  AddList(command, "--source", options.source.folders,
          "Take this folder for the app's source, not the whole repository")
      ->type_name("DIR");
  command.add_flag("--no-source", options.source.off, "Do not read the app's source");
  options.source.scan = AddScannedQueries;
  options.source.words_in_capitals = SourceWordsInCapitals;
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

void NoteGivenOptions(const CLI::App& command, server::ServerOptions& options) {
  for (const CLI::Option* option : command.get_options()) {
    if (option->count() > 0) options.given.insert(option->get_name());
  }
  for (const CLI::Option* option : command.parse_order())
    options.on_command_line.insert(option->get_name());
}

}  // namespace dowser::cli

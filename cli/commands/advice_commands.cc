#include "cli/commands/advice_commands.h"

#include <CLI/CLI.hpp>
#include <memory>

#include "cli/commands/advice_options.h"
#include "cli/exit_status.h"
#include "suggest/reports/report.h"

namespace dowser::cli {
namespace {

// Has `command` call `run` with the options returned, which last as long as the command.
template <typename Options>
Options& RunWith(CLI::App& command, absl::StatusOr<int> (*run)(const Options&), int& exit_status) {
  const auto options = std::make_shared<Options>();
  command.callback([options, run, &exit_status] {
    const absl::StatusOr<int> status = run(*options);
    exit_status = status.ok() ? *status : Fail(status.status());
  });
  return *options;
}

void AddChoice(CLI::App& command, const std::string& name, std::string& value,
               const std::string& help, const std::vector<std::string>& choices) {
  command.add_option(name, value, help)
      ->transform(CLI::IsMember(choices, CLI::ignore_case))
      ->capture_default_str();
}

void AddDeclaredIndexesOption(CLI::App& command, std::string& file) {
  command.add_option("--index-file", file, "index.yaml or datastore-indexes.xml")
      ->type_name("FILE")
      ->capture_default_str();
}

void AddDatabaseOption(CLI::App& command, std::vector<std::string>& databases) {
  command.add_option("--database", databases, "The Datastore database to deploy the indexes to")
      ->type_name("NAME");
}

CLI::Option* AddShapeLogOption(CLI::App& command, std::vector<std::string>& logs) {
  return command
      .add_option("--shape-log", logs,
                  "What the tests did (default .dowser/shapes.jsonl); several logs merge")
      ->type_name("FILE");
}

void AddEvidenceOptions(CLI::App& command, AdviceOptions& options) {
  AddDeclaredIndexesOption(command, options.index_file);
  AddShapeLogOption(command, options.shape_logs);
  CLI::Option* source = command
                            .add_option("--source", options.sources,
                                        "Scan this folder for queries, not the whole repository")
                            ->type_name("DIR");
  command.add_flag("--no-source", options.no_source, "Do not scan the source")->excludes(source);
  command.add_option("--queries", options.query_lists, "GQL, one query a line, that no test runs")
      ->type_name("FILE");
  command
      .add_option("--from-errors", options.error_logs,
                  "A production log with `no matching index found` messages")
      ->type_name("FILE");
  command
      .add_option("--production", options.production,
                  "A file or folder of what `dowser production-script` exports")
      ->type_name("PATH");
  AddDatabaseOption(command, options.databases);
}

void AddProductionScript(CLI::App& app, int& exit_status) {
  CLI::App& command = *app.add_subcommand(
      "production-script", "Print a read-only script that exports production's evidence");
  ProductionScriptOptions& options = RunWith(command, RunProductionScript, exit_status);
  CLI::Option* project = command
                             .add_option("--project", options.project,
                                         "The Google Cloud project whose Datastore to ask")
                             ->type_name("ID");
  command.add_option("--database", options.database, "Its database")
      ->type_name("NAME")
      ->capture_default_str();
  command.add_flag("--audit-log", options.audit_log, "Also export 30 days of its queries")
      ->needs(project);
  command.add_option("--table", options.tables, "A DynamoDB table to ask about")->type_name("NAME");
  command
      .add_option("--trail", options.trail, "Also copy CloudTrail's files from this s3:// address")
      ->type_name("URL");
  command.add_option("--folder", options.folder, "Where the script puts it all")
      ->type_name("DIR")
      ->capture_default_str();
}

void AddCheck(CLI::App& app, int& exit_status) {
  CLI::App& command =
      *app.add_subcommand("check", "Report missing, wasteful and risky indexes; a gate for CI");
  CheckOptions& options = RunWith(command, RunCheck, exit_status);
  AddEvidenceOptions(command, options.advice);
  std::vector<std::string> formats(kReportFormats.size());
  std::ranges::transform(kReportFormats, formats.begin(), &ReportFormat::name);
  AddChoice(command, "--format", options.format, "How to print the findings", formats);
  AddChoice(command, "--fail-on", options.fail_on, "Exit 1 for a finding this grave or graver",
            {"error", "warning", "never"});
  command.add_option("--baseline", options.baseline, "Leave out the findings in this JSON report")
      ->type_name("FILE");
  command.add_flag("--update-baseline", options.update_baseline,
                   "Write the present findings to the baseline");
}

void AddSuggest(CLI::App& app, int& exit_status) {
  CLI::App& command = *app.add_subcommand(
      "suggest", "Print the index file, or the DynamoDB changes, that the log calls for");
  SuggestOptions& options = RunWith(command, RunSuggest, exit_status);
  AddEvidenceOptions(command, options.advice);
  command.add_flag(
      "--minimal", options.minimal,
      "Replace the indexes that logged queries use by the cheapest set that serves them");
  command.add_flag("--prune", options.prune, "Drop the indexes that no known query uses");
  command.add_flag("--write", options.write, "Also change the index file");
  AddChoice(command, "--format", options.format, "How to print it (default: as the index file)",
            {"yaml", "xml", "terraform", "cloudformation", "update-table"});
}

void AddScan(CLI::App& app, int& exit_status) {
  CLI::App& command = *app.add_subcommand("scan", "List the Datastore queries in the app's source");
  ScanOptions& options = RunWith(command, RunScan, exit_status);
  command.add_option("DIR,--source", options.advice.sources,
                     "Where to look (default: the whole repository)");
  AddDeclaredIndexesOption(command, options.advice.index_file);
  AddShapeLogOption(command, options.advice.shape_logs)->allow_extra_args(false);
  AddChoice(command, "--format", options.format, "How to print them", {"text", "json"});
}

void AddExplain(CLI::App& app, int& exit_status) {
  CLI::App& command = *app.add_subcommand(
      "explain", "Tell which indexes serve a GQL query, or which it needs, and why");
  ExplainOptions& options = RunWith(command, RunExplain, exit_status);
  command
      .add_option("GQL", options.gql, "Such as: SELECT * FROM Task WHERE done = @1 ORDER BY due")
      ->required();
  AddDeclaredIndexesOption(command, options.index_file);
  AddChoice(command, "--format", options.format, "How to print the answer", {"text", "json"});
}

void AddPatterns(CLI::App& app, int& exit_status) {
  CLI::App& command = *app.add_subcommand(
      "patterns", "Chart DynamoDB's entity types, their keys, and the requests that use them");
  PatternsOptions& options = RunWith(command, RunPatterns, exit_status);
  AddShapeLogOption(command, options.shape_logs);
  AddChoice(command, "--format", options.format, "How to print the chart",
            {"text", "json", "html"});
}

void AddIndexes(CLI::App& app, int& exit_status) {
  CLI::App& command = *app.add_subcommand("indexes", "List the declared indexes");
  IndexesOptions& options = RunWith(command, RunIndexes, exit_status);
  AddDeclaredIndexesOption(command, options.index_file);
  AddDatabaseOption(command, options.databases);
  AddChoice(command, "--format", options.format, "How to print them",
            {"text", "json", "yaml", "xml", "terraform"});
}

}  // namespace

void AddAdviceCommands(CLI::App& app, int& exit_status) {
  AddCheck(app, exit_status);
  AddSuggest(app, exit_status);
  AddScan(app, exit_status);
  AddExplain(app, exit_status);
  AddIndexes(app, exit_status);
  AddPatterns(app, exit_status);
  AddProductionScript(app, exit_status);
}

}  // namespace dowser::cli

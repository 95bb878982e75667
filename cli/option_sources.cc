#include "cli/option_sources.h"

#include <CLI/CLI.hpp>
#include <boost/filesystem/operations.hpp>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "base/os/process.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/exit_status.h"
#include "cli/nested_runs.h"
#include "persistence/config_file.h"
#include "persistence/default_files.h"

namespace dowser::cli {
namespace {

using persistence::Config;
using persistence::ConfigOption;

// What these commands move must not change with a setting that was meant for another command.
bool IsSelection(std::string_view option, const CLI::App& command) {
  const std::string& name = command.get_name();
  return (name == "import" || name == "export" || name == "production-script") &&
         (option == "project" || option == "format");
}

bool Concerns(const ConfigOption& setting, const CLI::App& command) {
  return setting.command.empty() ? !IsSelection(setting.name, command)
                                 : setting.command == command.get_name();
}

absl::Status CheckOptionNames(const Config& config, const CLI::App& app) {
  for (const ConfigOption& setting : config.options) {
    const auto takes_it = [&](const CLI::App* command) {
      return Concerns(setting, *command) &&
             command->get_option_no_throw("--" + setting.name) != nullptr;
    };
    if (app.get_subcommands(takes_it).empty()) {
      const std::string place = setting.command.empty() ? "" : " under `" + setting.command + "`";
      return ErrorAt(config.file.string(), setting.line,
                     absl::StrFormat("unknown setting `%s`%s", setting.name, place));
    }
  }
  return absl::OkStatus();
}

// `source` names where the values came from.
absl::Status Supply(CLI::Option& option, const std::vector<std::string>& values,
                    std::string_view source) {
  if (values.empty()) return absl::OkStatus();
  try {
    for (const std::string& value : values) option.add_result(value);
    option.run_callback();
  } catch (const CLI::Error& error) {
    return absl::InvalidArgumentError(Printable(absl::StrFormat("%s: %s", source, error.what())));
  }
  return absl::OkStatus();
}

absl::Status SupplyFromConfig(CLI::Option& option, const CLI::App& command, const Config& config) {
  const ConfigOption* chosen = nullptr;
  for (const ConfigOption& setting : config.options) {
    if (!Concerns(setting, command) || !option.check_lname(setting.name)) continue;
    if (chosen == nullptr || !setting.command.empty()) chosen = &setting;
  }
  if (chosen == nullptr) return absl::OkStatus();
  std::vector<std::string> values = chosen->values;
  const std::string type = option.get_type_name();
  if (type.starts_with("FILE") || type.starts_with("DIR")) {
    for (std::string& value : values) {
      if (!value.starts_with('/')) value = (config.file.parent_path() / value).string();
    }
  }
  return Supply(option, values, absl::StrFormat("%s:%d", config.file.string(), chosen->line));
}

// Options can overlap, as --port and --host-port do, so the weakest source is applied first.
absl::Status SupplyCommand(CLI::App& command, const Config& config) {
  std::vector<std::pair<CLI::Option*, std::string>> from_environment;
  for (CLI::Option* option : command.get_options()) {
    if (option->count() > 0 || option->get_lnames().empty() || option == command.get_help_ptr()) {
      continue;
    }
    std::string variable = "DOWSER_" + absl::AsciiStrToUpper(absl::StrReplaceAll(
                                           option->get_lnames()[0], {{"-", "_"}}));
    // Kubernetes sets DOWSER_PORT to "tcp://..." beside a service named dowser.
    const std::string value = os::FirstSet({variable.c_str()});
    if (!value.empty() && !value.starts_with("tcp://") &&
        !IsSelection(option->get_lnames()[0], command)) {
      from_environment.emplace_back(option, std::move(variable));
    } else {
      RETURN_IF_ERROR(SupplyFromConfig(*option, command, config));
    }
  }
  for (const auto& [option, variable] : from_environment) {
    RETURN_IF_ERROR(Supply(*option, {std::getenv(variable.c_str())}, variable));
  }
  for (CLI::Option* option : command.parse_order()) {
    if (option->nonpositional()) option->run_callback();
  }
  return absl::OkStatus();
}

// The default files belong to the project, whose folder is that of its dowser.yaml or else of the
// `exec` that we run under. A working folder that has either file is a project of its own.
boost::filesystem::path ProjectFolder(const Config& config) {
  boost::system::error_code ignored;
  for (const std::string_view file :
       {persistence::kDefaultIndexFile, persistence::kDefaultShapeLog}) {
    if (boost::filesystem::exists(std::string(file), ignored)) return "";
  }
  if (!config.file.empty()) return config.file.parent_path();
  const boost::filesystem::path outer = WorkingFolderOfOuterRun().value_or(".");
  const boost::filesystem::path relative = boost::filesystem::relative(outer, ignored);
  // Tests that start a Dowser in a scratch folder want nothing of the project's.
  const bool is_above =
      std::ranges::all_of(relative, [](const auto& part) { return part == ".."; });
  return is_above ? relative : "";
}

absl::Status SupplyDefaultFiles(CLI::App& command, const boost::filesystem::path& project) {
  if (project.empty()) return absl::OkStatus();
  for (const auto& [name, file] : {std::pair("--index-file", persistence::kDefaultIndexFile),
                                   {"--shape-log", persistence::kDefaultShapeLog}}) {
    CLI::Option* option = command.get_option_no_throw(name);
    if (option == nullptr || option->count() > 0) continue;
    const boost::filesystem::path path = project / std::string(file);
    // A command that reads several logs requires each one that it is given.
    boost::system::error_code ignored;
    if (option->get_items_expected_max() > 1 && !exists(path, ignored)) continue;
    RETURN_IF_ERROR(Supply(*option, {path.string()}, name));
  }
  return absl::OkStatus();
}

absl::Status SupplyOptions(CLI::App& app) {
  ASSIGN_OR_RETURN(const Config config, persistence::LoadNearestConfig());
  RETURN_IF_ERROR(CheckOptionNames(config, app));
  for (CLI::App* command : app.get_subcommands()) {
    RETURN_IF_ERROR(SupplyCommand(*command, config));
    RETURN_IF_ERROR(SupplyDefaultFiles(*command, ProjectFolder(config)));
  }
  return absl::OkStatus();
}

}  // namespace

void ReadOptionsFromEnvironmentAndConfig(CLI::App& app) {
  app.parse_complete_callback([&app] {
    if (const absl::Status status = SupplyOptions(app); !status.ok())
      throw CLI::RuntimeError(Fail(status));
  });
}

}  // namespace dowser::cli

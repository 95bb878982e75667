#include "cli/commands/completion.h"

#include <CLI/CLI.hpp>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/text.h"
#include "cli/commands/advice_io.h"
#include "cli/exit_status.h"

namespace dowser::cli {
namespace {

// Where no word is offered, the shell offers files.
constexpr char kBashCompletion[] = R"(_dowser() {
  local word=${COMP_WORDS[COMP_CWORD]} words=
  if ((COMP_CWORD == 1)); then
    words='%s --help --version'
  elif [[ $word == -* && " ${COMP_WORDS[*]:0:$COMP_CWORD} " != *' -- '* ]]; then
    case ${COMP_WORDS[1]} in
%s    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _dowser dowser
)";

constexpr char kZshOpening[] =
    R"((( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i; }
autoload -U +X bashcompinit && bashcompinit
)";

std::string BashCompletion(const CLI::App& app) {
  std::vector<std::string> commands;
  std::string cases;
  for (const CLI::App* command : app.get_subcommands(nullptr)) {
    commands.push_back(command->get_name());
    std::vector<std::string> flags;
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
    }
    absl::StrAppendFormat(&cases, "      %s) words='%s' ;;\n", command->get_name(),
                          absl::StrJoin(flags, " "));
  }
  return absl::StrFormat(kBashCompletion, absl::StrJoin(commands, " "), cases);
}

std::string FishCompletion(const CLI::App& app) {
  std::string script = "complete -c dowser -n __fish_use_subcommand -l help -l version\n";
  for (const CLI::App* command : app.get_subcommands(nullptr)) {
    absl::StrAppendFormat(&script, "complete -c dowser -n __fish_use_subcommand -f -a %s -d %s\n",
                          command->get_name(), ShellWord(command->get_description()));
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& name : option->get_lnames()) {
        absl::StrAppendFormat(
            &script, "complete -c dowser -n '__fish_seen_subcommand_from %s' -l %s%s -d %s\n",
            command->get_name(), name, option->get_expected_min() > 0 ? " -r" : "",
            ShellWord(option->get_description()));
      }
    }
  }
  return script;
}

}  // namespace

void AddCompletionCommand(CLI::App& app, int& exit_status) {
  const auto shell = std::make_shared<std::string>();
  CLI::App& command = *app.add_subcommand("completion", "Print a shell's completion script");
  command.add_option("shell", *shell)->required()->check(CLI::IsMember({"bash", "fish", "zsh"}));
  command.footer("Example:\n  eval \"$(dowser completion bash)\"");
  command.callback([shell, &app, &exit_status] {
    const std::string opening = *shell == "zsh" ? kZshOpening : "";
    const absl::Status printed =
        PrintResult(*shell == "fish" ? FishCompletion(app) : opening + BashCompletion(app));
    exit_status = printed.ok() ? kExitOk : Fail(printed);
  });
}

}  // namespace dowser::cli

#pragma once

#include "cli/exit_status.h"
namespace CLI {
class App;
}  // namespace CLI

namespace dowser::cli {

// Lets each long option of each command of `app` also come from the environment (--index-file from
// DOWSER_INDEX_FILE) or else from the nearest dowser.yaml; the command line wins. Call it once
// before parsing. It takes app's parse_complete_callback, so the values are in place when the
// commands' callbacks run, or else when parse() returns. For a bad value it says why and throws
// CLI::RuntimeError(kExitBadInput). An option's own callback may run more than once.
//
// Mark an option that holds a path with ->type_name("FILE") or ->type_name("DIR"): in dowser.yaml
// such a path is relative to that file.
void ReadOptionsFromEnvironmentAndConfig(CLI::App& app);

}  // namespace dowser::cli

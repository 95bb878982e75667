#pragma once

#include "cli/server_options.h"

namespace CLI {
class App;
}  // namespace CLI

namespace dowser::cli {

// Each option writes to its place in the struct, if it is given.
void AddAddressOptions(CLI::App& command, Address& address);
void AddServerOptions(CLI::App& command, ServerOptions& options);

// After parsing: adds to `options.given`.
void NoteGivenOptions(const CLI::App& command, ServerOptions& options);

}  // namespace dowser::cli

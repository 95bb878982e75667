#pragma once

#include "server/options.h"

namespace CLI {
class App;
}  // namespace CLI

namespace dowser::cli {

// Each option writes to its place in the struct, if it is given.
void AddAddressOptions(CLI::App& command, server::Address& address);
void AddServerOptions(CLI::App& command, server::ServerOptions& options);

// After parsing: adds to `options.given`.
void NoteGivenOptions(const CLI::App& command, server::ServerOptions& options);

}  // namespace dowser::cli

#pragma once

// DynamoDB Local's command line, in terms of our options.

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "cli/launch.h"

namespace dowser::cli {

// Its flags, like Java's, are words after a single dash.
bool IsDynamoDbLocalCommand(std::span<const std::string> arguments);

absl::StatusOr<Launch> LaunchOfDynamoDbLocal(std::span<const std::string> arguments,
                                             server::ServerOptions options);

}  // namespace dowser::cli

#include "cli/peers/dynamodb_local.h"

#include <map>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/peers/peer_data.h"

namespace dowser::cli {
namespace {

using LocalFlags = std::map<std::string, std::string>;

// The last of a repeated flag wins.
absl::StatusOr<LocalFlags> ReadLocalFlags(std::span<const std::string> arguments) {
  LocalFlags flags;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string& flag = arguments[i];
    if (flag == "-jar" || flag == "-port" || flag == "-dbPath" || flag == "-cors") {
      if (++i == arguments.size()) return absl::InvalidArgumentError(flag + " needs a value");
      flags[flag] = arguments[i];
    } else if (flag == "-inMemory" || flag == "-sharedDb") {
      flags[flag] = "true";
    } else if (!flag.starts_with("-D") && !flag.starts_with("-X") &&  // These set up Java.
               flag != "-disableTelemetry" && flag != "-optimizeDbBeforeStartup") {  // Always so.
      return absl::InvalidArgumentError(absl::StrFormat(
          "Dowser stands in for DynamoDB Local here, and does not support %s", Printable(flag)));
    }
  }
  if (flags.contains("-inMemory") && flags.contains("-dbPath")) {
    return absl::InvalidArgumentError("-inMemory and -dbPath cannot both be given");
  }
  return flags;
}

}  // namespace

bool IsDynamoDbLocalCommand(std::span<const std::string> arguments) {
  return !arguments.empty() && arguments[0].size() > 2 && arguments[0][0] == '-' &&
         arguments[0][1] != '-';
}

absl::StatusOr<Launch> LaunchOfDynamoDbLocal(std::span<const std::string> arguments,
                                             server::ServerOptions options) {
  ASSIGN_OR_RETURN(LocalFlags flags, ReadLocalFlags(arguments));
  if (!options.given.contains("--host")) options.address.host = "localhost";
  if (!options.given.contains("--port")) options.address.port = server::kDynamoDbLocalPort;
  if (flags.contains("-port")) {
    const std::optional<uint16_t> port = ParsePort(flags["-port"]);
    if (!port) return absl::InvalidArgumentError("-port needs a number up to 65535");
    options.address.port = *port;
  }
  std::string& folder = options.data.data_dir;
  if (flags.contains("-dbPath")) folder = flags["-dbPath"];
  if (folder.empty()) folder = ".";
  if (flags.contains("-inMemory")) folder.clear();
  options.dynamodb.isolate_access_keys = !flags.contains("-sharedDb");
  if (flags.contains("-cors")) options.browsers.origins = absl::StrSplit(flags["-cors"], ',');
  server::StandInForDynamoDbLocal(options);

  const auto announce = [flags, notice = NoticeOfPeerData(folder)](const server::Address& address) {
    const auto shown = [&flags](const char* flag, const char* otherwise) {
      return flags.contains(flag) ? Printable(flags.at(flag)) : otherwise;
    };
    return absl::StrFormat(
        "%sInitializing DynamoDB Local with the following "
        "configuration:\nPort:\t%d\nInMemory:\t%s\nDbPath:\t%s\n"
        "SharedDb:\t%s\nshouldDelayTransientStatuses:\tfalse\nCorsParams:\t%s\n\n",
        notice, address.port, shown("-inMemory", "false"), shown("-dbPath", "null"),
        shown("-sharedDb", "false"), shown("-cors", "null"));
  };
  return Launch{std::move(options), announce, /*announces_on_stdout=*/true};
}

}  // namespace dowser::cli

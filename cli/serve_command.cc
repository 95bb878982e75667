#include <csignal>
#include <cstdio>

#include "absl/strings/str_format.h"
#include "cli/emulator.h"
#include "cli/messages.h"
#include "cli/process.h"
#include "cli/server_options.h"

namespace dowser::cli {

int RunServe(const ServerOptions& options) {
  PrepareToServe();
  web::EventLoop loop;
  loop.OnSignals({SIGINT, SIGTERM}, [&loop](int) { loop.Stop(); });
  const auto emulator = Emulator::Start(options, loop, [&loop] { loop.Stop(); });
  if (!emulator.ok()) return Fail(emulator.status());

  // Wrappers of Google's emulator wait for these lines.
  const std::string address = (*emulator)->address().ForClients();
  const std::string greeting = absl::StrFormat(
      "API endpoint: http://%1$s\n\n"
      "  export DATASTORE_EMULATOR_HOST=%1$s\n"
      "  export AWS_ENDPOINT_URL_DYNAMODB=http://%1$s\n\n"
      "Dev App Server is now running.\n",
      address);
  std::fputs(greeting.c_str(), stderr);

  loop.Run();
  const absl::Status finished = (*emulator)->Finish();
  return finished.ok() ? kExitOk : Fail(finished);
}

}  // namespace dowser::cli

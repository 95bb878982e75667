#include <csignal>
#include <optional>

#include "cli/client_environment.h"
#include "cli/emulator.h"
#include "cli/messages.h"
#include "cli/process.h"
#include "cli/server_options.h"

namespace dowser::cli {

int RunExec(const ExecOptions& options) {
  web::EventLoop loop;
  const auto emulator = Emulator::Start(options.server, loop, [] {});
  if (!emulator.ok()) return Fail(emulator.status());

  Environment environment = EnvironmentForClients((*emulator)->address());
  DummyCredentials dummies;
  if (!options.keep_credentials) {
    if (const absl::Status made = dummies.AddTo(environment); !made.ok()) return Fail(made);
  }

  std::optional<int> status;
  Child child;
  loop.OnSignals({SIGCHLD}, [&](int) {
    status = child.Reap();
    if (status) loop.Stop();
  });
  if (const absl::Status started = child.Start(options.command, environment); !started.ok()) {
    return Fail(started);
  }
  PrepareToServe();
  loop.Run();
  EndDescendants();

  if (const absl::Status finished = (*emulator)->Finish(); !finished.ok()) {
    const int failure = Fail(finished);
    if (*status == kExitOk) status = failure;
  }
  if (!(*emulator)->had_requests()) {
    Say("warning: no request arrived. Does the command's client follow DATASTORE_EMULATOR_HOST or "
        "AWS_ENDPOINT_URL_DYNAMODB?");
  }
  return *status == kExitOk && (*emulator)->refused_queries() ? kExitFindings : *status;
}

}  // namespace dowser::cli

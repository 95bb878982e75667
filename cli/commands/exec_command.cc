#include <csignal>
#include <memory>
#include <optional>
#include <vector>

#include "base/messages.h"
#include "base/os/process.h"
#include "cli/client_environment.h"
#include "cli/exit_status.h"
#include "cli/launch.h"
#include "cli/peers/shim.h"
#include "server/emulator.h"
#include "server/options.h"

namespace dowser::cli {
namespace {

// Returns the exit status that the run deserves.
int Summarise(const std::vector<std::shared_ptr<server::Recording>>& recordings) {
  bool had_requests = false;
  bool refused = false;
  for (const std::shared_ptr<server::Recording>& recording : recordings) {
    recording->Summarise();
    had_requests |= recording->had_requests();
    refused |= recording->keeper().refused_queries() > 0;
  }
  if (!had_requests) {
    Say("warning: no request arrived. Does the command's client follow DATASTORE_EMULATOR_HOST or "
        "AWS_ENDPOINT_URL_DYNAMODB? If the command starts its own emulator with gcloud, add "
        "--shim.");
  }
  return refused ? kExitFindings : kExitOk;
}

}  // namespace

int RunExec(const ExecOptions& options) {
  web::EventLoop loop;
  server::ServerOptions shared = options.server;
  shared.lasts_one_run = true;
  server::ServerOptions own = shared;
  own.replaces_dynamodb_local = own.address.port == server::kDynamoDbLocalPort;
  const auto emulator = server::Emulator::Start(own, loop, [] {});
  if (!emulator.ok()) return Fail(emulator.status());

  os::Environment environment = EnvironmentForClients((*emulator)->address());
  DummyCredentials dummies;
  if (!options.keep_credentials) {
    if (const absl::Status made = dummies.AddTo(environment); !made.ok()) return Fail(made);
  }

  std::unique_ptr<Shim> shim;
  if (options.shim) {
    auto opened = Shim::Open(shared, loop, (*emulator)->recording(), environment);
    if (!opened.ok()) return Fail(opened.status());
    shim = *std::move(opened);
    // A harness that starts its own emulator has chosen its project, and apps read this one too.
    environment.erase("GOOGLE_CLOUD_PROJECT");
  }

  std::optional<int> status;
  os::Child child;
  loop.OnSignals({SIGCHLD}, [&](int) {
    status = child.Reap();
    if (status) loop.Stop();
  });
  if (const absl::Status started = child.Start(options.command, environment); !started.ok()) {
    return Fail(started);
  }
  os::PrepareToServe();
  const NonBlockingMessages messages;
  loop.Run();
  std::vector recordings = {(*emulator)->recording()};
  if (shim) {
    shim->Close();
    recordings.insert(recordings.end(), shim->own_recordings().begin(),
                      shim->own_recordings().end());
  }
  os::EndDescendants();

  const absl::Status finished = (*emulator)->Finish();
  (*emulator)->LeaveDataInMemory();
  const int summary_status = Summarise(recordings);
  const int own_status = finished.ok() ? summary_status : Fail(finished);
  return *status == kExitOk ? own_status : *status;
}

}  // namespace dowser::cli

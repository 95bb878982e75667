#include "server/emulator.h"

#include <utility>

#include "absl/strings/str_format.h"
#include "base/messages.h"
#include "base/os/process.h"
#include "base/status_macros.h"
#include "emulator/store/memory_ceiling.h"
#include "web/datastore_routes.h"
#include "web/fault_rules.h"

namespace dowser::server {

absl::StatusOr<std::unique_ptr<Emulator>> Emulator::Start(const ServerOptions& options,
                                                          web::EventLoop& loop,
                                                          std::function<void()> on_shutdown,
                                                          std::shared_ptr<Recording> recording) {
  std::unique_ptr<Emulator> emulator(new Emulator(options, loop, std::move(on_shutdown)));
  emulator->recording_ = std::move(recording);
  RETURN_IF_ERROR(emulator->Open());
  return emulator;
}

Emulator::Emulator(const ServerOptions& options, web::EventLoop& loop,
                   std::function<void()> on_shutdown)
    : options_(options),
      loop_(loop),
      on_shutdown_(std::move(on_shutdown)),
      address_(options.address),
      transfers_(store_, clock_, [this] { return recording_->keeper().Declared(); }),
      lock_wait_(loop, [this] { datastore_->Resume(); }) {}

absl::Status Emulator::Open() {
  // The port comes first: a server that cannot have it must not touch the files of one that has.
  const web::Site site{[this](web::HttpRequest& request, web::Respond respond) {
                         return Handle(request, std::move(respond));
                       },
                       web::IsUnknownGrpcCall};
  auto listening = web::Server::Listen(loop_, address_.host, address_.port, site);
  if (!listening.ok() && address_.or_any_port)
    listening = web::Server::Listen(loop_, address_.host, 0, site);
  ASSIGN_OR_RETURN(server_, std::move(listening));
  address_.port = server_->port();
  if (!server_->loopback_only()) {
    Say(
        absl::StrFormat("WARNING: listening on %s, where other machines can read and change all "
                        "data without credentials",
                        address_.host));
  }

  RETURN_IF_ERROR(StartServices());
  RETURN_IF_ERROR(LoadData());
  console_.emplace(store_, recording_->keeper(), recording_->log(), options_,
                   dynamodb_->key_writes());
  router_.emplace(web::Router::Parts{loop_, *datastore_, dynamodb_->service(), *this, *console_},
                  options_.browsers);
  return absl::OkStatus();
}

web::Pending Emulator::Handle(web::HttpRequest& request, web::Respond respond) {
  recording_->FlushSoon();
  return router_->Handle(request, std::move(respond));
}

absl::Status Emulator::StartServices() {
  for (const std::string& json : options_.faults) {
    absl::StatusOr<FaultRule> rule = web::ParseFaultRule(json);
    if (!rule.ok())
      return absl::InvalidArgumentError(absl::StrFormat("--fault: %s", rule.status().message()));
    faults_.Add(*std::move(rule));
  }
  if (!recording_) {
    ASSIGN_OR_RETURN(recording_, Recording::Open(options_, loop_));
  }
  store_.set_background(store::Background([this](auto work, auto then) {
    loop_.Offload(std::move(work), WhileAlive(std::move(then)));
  }));
  datastore_.emplace(store_, clock_, recording_->keeper(), options_.datastore);
  datastore_->set_alarm([this](web::Alarm::Instant when) { lock_wait_.RingBy(when); });
  datastore_->set_faults(faults_);
  datastore_->set_archive(transfers_);
  ASSIGN_OR_RETURN(dynamodb_,
                   DynamoDbRuntime::Start(options_.dynamodb, store_, clock_, recording_->log()));
  dynamodb_->service().set_faults(faults_);
  return absl::OkStatus();
}

absl::Status Emulator::LoadData() {
  const DataOptions& options = options_.data;
  store::SetMemoryCeiling(options.max_memory.value_or(os::AvailableMemory() / 4 * 3));
  if (!options.allow_files.empty()) RETURN_IF_ERROR(transfers_.AllowFiles(options.allow_files));
  if (!options.export_on_exit.empty())
    RETURN_IF_ERROR(Transfers::CheckExportOfEverything(options.export_on_exit));
  for (const std::string& seed : options.seeds)
    RETURN_IF_ERROR(transfers_.Import({.path = seed}).status());
  checkpoints_.emplace(store_);

  if (!options.data_dir.empty()) {
    const auto post = [this](std::function<void()> task) {
      loop_.Post(WhileAlive(std::move(task)));
    };
    ASSIGN_OR_RETURN(directory_,
                     persistence::DataDirectory::Open(
                         {.folder = options.data_dir, .post = post, .warn = Say}, store_));
    if (!directory_->was_new()) {
      datastore_->ForgetPast();
      RETURN_IF_ERROR(dynamodb_->CreateMissingTables());
    }
  }
  if (options.import_data.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const persistence::Moved moved,
                   transfers_.Import({.path = options.import_data}));
  Say("imported " + moved.Describe());
  return absl::OkStatus();
}

std::function<void()> Emulator::WhileAlive(std::function<void()> task) const {
  return [alive = std::weak_ptr(alive_), task = std::move(task)] {
    if (!alive.expired()) task();
  };
}

void Emulator::LeaveDataInMemory() const {
  [[maybe_unused]] static const auto* volatile const kept =
      new store::Databases(store_.databases());
}

absl::Status Emulator::Finish() {
  server_->Close();
  recording_->Served(datastore_->request_count(), dynamodb_->Summary());
  if (options_.data.export_on_exit.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const boost::filesystem::path where,
                   transfers_.ExportEverything(options_.data.export_on_exit));
  Say("exported the data to " + where.string());
  return absl::OkStatus();
}

void Emulator::AdvanceClock(absl::Duration by) {
  clock_.Advance(by);
  datastore_->ClockMoved();
}

absl::StatusOr<persistence::Moved> Emulator::Import(persistence::Transfer transfer) {
  ASSIGN_OR_RETURN(transfer, transfers_.Confined(std::move(transfer)));
  return transfers_.Import(std::move(transfer));
}

absl::StatusOr<persistence::Moved> Emulator::Export(persistence::Transfer transfer,
                                                    persistence::ExportFormat format) {
  ASSIGN_OR_RETURN(transfer, transfers_.Confined(std::move(transfer)));
  return transfers_.Export(std::move(transfer), format);
}

void Emulator::Shutdown() {
  loop_.Post(WhileAlive([this] {
    server_->Close();
    // The call may destroy this object.
    std::exchange(on_shutdown_, [] {})();
  }));
}

}  // namespace dowser::server

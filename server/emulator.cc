#include "server/emulator.h"

#include <utility>

#include "absl/strings/str_format.h"
#include "base/messages.h"
#include "base/os/memory.h"
#include "base/status_macros.h"
#include "emulator/store/memory_ceiling.h"
#include "server/control/fault_rules.h"
#include "web/datastore_routes.h"

namespace dowser::server {

absl::StatusOr<std::unique_ptr<Emulator>> Emulator::Start(const ServerOptions& options,
                                                          web::EventLoop& loop,
                                                          std::function<void()> on_shutdown,
                                                          std::shared_ptr<Recording> recording) {
  std::unique_ptr<Emulator> emulator(new Emulator(options, loop, std::move(on_shutdown)));
  emulator->recording_ = std::move(recording);
  // The port comes first: a server that cannot have it must not touch the files of one that has.
  RETURN_IF_ERROR(emulator->Listen());
  RETURN_IF_ERROR(emulator->StartServices());
  RETURN_IF_ERROR(emulator->LoadData());
  emulator->StartRouting();
  return emulator;
}

Emulator::Emulator(const ServerOptions& options, web::EventLoop& loop,
                   std::function<void()> on_shutdown)
    : options_(options),
      loop_(loop),
      on_shutdown_(std::move(on_shutdown)),
      address_(options.address),
      resume_(loop, [this] { waiting_room_.Resume(); }),
      clean_up_(loop, [this] { CleanUpAfterReset(); }),
      return_memory_(loop, os::ReturnFreedMemory),
      transfers_(store_, clock_, [this] { return recording_->keeper().Declared(); }),
      jobs_([&loop](Jobs::Task task) { loop.Post(std::move(task)); },
            [this] { waiting_room_.WakeJobWaiters(); }) {
  os::KeepFreedBuffers();
  waiting_room_.set_alarm([this](Instant when) { resume_.RingBy(when); });
  store_.set_is_transient(Workers::OwnsDatabase);
  store_.set_background(store::Background([this](auto work, auto then) {
    loop_.Offload(std::move(work), WhileAlive(std::move(then)));
  }));
}

absl::Status Emulator::Listen() {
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
  return absl::OkStatus();
}

Pending Emulator::Handle(web::HttpRequest& request, web::Respond respond) {
  recording_->FlushSoon();
  store::MakeRoom();
  return router_->Handle(request, std::move(respond));
}

absl::Status Emulator::StartServices() {
  for (const std::string& json : options_.faults) {
    Arguments arguments(json);
    if (const absl::Status added = AddFaultRule(arguments, faults_); !added.ok())
      return absl::InvalidArgumentError(absl::StrFormat("--fault: %s", added.message()));
  }
  if (!recording_) {
    ASSIGN_OR_RETURN(recording_, Recording::Open(options_, loop_));
  }
  datastore_.emplace(datastore::Surroundings{store_, clock_, waiting_room_, recording_->keeper(),
                                             &recording_->datastore_recorder(), &faults_,
                                             &transfers_, &recording_->tests(), &jobs_},
                     options_.datastore);
  appengine_.emplace(
      *datastore_, store_, clock_,
      appengine::Options{.by_entity_groups = !options_.given.contains("--concurrency-mode"),
                         .makes_login_urls = options_.replaces_dev_appserver});
  ASSIGN_OR_RETURN(dynamodb_,
                   DynamoDbRuntime::Start(
                       options_.dynamodb,
                       {store_, clock_, waiting_room_, nullptr, &faults_, &recording_->tests()},
                       recording_->log().tallies(), recording_->keeper().source()));
  return absl::OkStatus();
}

absl::Status Emulator::LoadData() {
  const DataOptions& options = options_.data;
  store::SetMemoryCeiling(options.max_memory.value_or(os::AvailableMemory() / 4 * 3));
  if (!options.allow_files.empty()) RETURN_IF_ERROR(transfers_.AllowFiles(options.allow_files));
  if (!options.export_on_exit.empty())
    RETURN_IF_ERROR(Transfers::CheckExportOfEverything(options.export_on_exit));
  for (const std::string& seed : options.seeds)
    RETURN_IF_ERROR(transfers_.Import({.path = seed, .is_initial = true}).status());
  checkpoints_.emplace(store_);

  if (!options.data_dir.empty()) {
    const auto post = [this](std::function<void()> task) {
      loop_.Post(WhileAlive(std::move(task)));
    };
    ASSIGN_OR_RETURN(directory_,
                     persistence::DataDirectory::Open(
                         {.folder = options.data_dir, .post = post, .warn = Say}, store_));
    transfers_.set_data_directory(directory_.get());
    if (!directory_->was_new()) {
      datastore_->ForgetPast();
      RETURN_IF_ERROR(dynamodb_->CreateMissingTables());
    }
  }
  if (options.import_data.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const persistence::Moved moved,
                   transfers_.Import({.path = options.import_data, .is_initial = true}));
  Say("imported " + moved.Describe());
  return absl::OkStatus();
}

void Emulator::StartRouting() {
  workers_.emplace(store_, *checkpoints_, faults_);
  store_.AddListener([this](const store::Store::Replacement&) { clean_up_.RingSoon(); });
  const auto has_own_tables = [this](std::string_view access_key) {
    return options_.dynamodb.isolate_access_keys || Workers::IsName(access_key);
  };
  const ControlledParts parts{.options = options_,
                              .store = store_,
                              .clock = clock_,
                              .waiting_room = waiting_room_,
                              .jobs = jobs_,
                              .faults = faults_,
                              .checkpoints = *checkpoints_,
                              .workers = *workers_,
                              .transfers = transfers_,
                              .recording = *recording_,
                              .datastore = *datastore_,
                              .appengine = *appengine_,
                              .dynamodb = dynamodb_->service(),
                              .key_writes = dynamodb_->key_writes(),
                              .has_own_tables = has_own_tables,
                              .shut_down = [this] { Shutdown(); }};
  router_.emplace(web::Router::Parts{loop_, *datastore_, *appengine_, dynamodb_->service(), faults_,
                                     has_own_tables, std::bind_front(ServeControlApi, parts)},
                  options_.browsers);
}

// What a reset leaves to be done after its answer, a little at a time.
void Emulator::CleanUpAfterReset() {
  if (datastore_->FreeSomeGarbage()) {
    clean_up_.RingSoon();
    return;
  }
  if (directory_) directory_->DataShrank();
  // Not at once, as the next test is about to use it again.
  return_memory_.RingWithin(std::chrono::seconds(2));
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
  jobs_.EndAll();
  recording_->Served(datastore_->request_count() + appengine_->request_count(),
                     dynamodb_->Summary());
  if (options_.data.export_on_exit.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const boost::filesystem::path where,
                   transfers_.ExportEverything(options_.data.export_on_exit));
  Say("exported the data to " + where.string());
  return absl::OkStatus();
}

void Emulator::Shutdown() {
  loop_.Post(WhileAlive([this] {
    server_->Close();
    // The call may destroy this object.
    std::exchange(on_shutdown_, [] {})();
  }));
}

}  // namespace dowser::server

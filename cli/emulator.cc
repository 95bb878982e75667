#include "cli/emulator.h"

#include <chrono>
#include <utility>

#include "absl/strings/str_format.h"
#include "cli/messages.h"
#include "suggest/status_macros.h"

namespace dowser::cli {
namespace {

constexpr auto kLogFlushDelay = std::chrono::seconds(1);

}  // namespace

absl::StatusOr<std::unique_ptr<Emulator>> Emulator::Start(const ServerOptions& options,
                                                          web::EventLoop& loop,
                                                          std::function<void()> on_shutdown) {
  std::unique_ptr<Emulator> emulator(new Emulator(options, loop, std::move(on_shutdown)));
  RETURN_IF_ERROR(emulator->Open(options));
  return emulator;
}

Emulator::Emulator(const ServerOptions& options, web::EventLoop& loop,
                   std::function<void()> on_shutdown)
    : loop_(loop),
      on_shutdown_(std::move(on_shutdown)),
      address_(options.address),
      log_flush_(loop, [this] { log_->Flush(); }),
      lock_wait_(loop, [this] { datastore_->Resume(); }) {}

absl::Status Emulator::Open(const ServerOptions& options) {
  // The port comes first: a server that cannot have it must not touch the files of one that has.
  ASSIGN_OR_RETURN(server_,
                   web::Server::Listen(loop_, address_.host, address_.port,
                                       [this](web::HttpRequest& request, web::Respond respond) {
                                         if (!log_flush_.is_set())
                                           log_flush_.RingWithin(kLogFlushDelay);
                                         return router_->Handle(request, std::move(respond));
                                       }));
  address_.port = server_->port();
  if (!server_->loopback_only()) {
    Say(
        absl::StrFormat("WARNING: listening on %s, where other machines can read and change all "
                        "data without credentials",
                        address_.host));
  }

  log_.emplace(persistence::ShapeLog::Options{options.shape_log, options.fresh_log, Say});
  ASSIGN_OR_RETURN(keeper_, IndexKeeper::Open(options.indexes, *log_));
  datastore_.emplace(store_, clock_, *keeper_, options.datastore);
  datastore_->set_alarm([this](web::Alarm::Instant when) { lock_wait_.RingBy(when); });
  ASSIGN_OR_RETURN(dynamodb_, DynamoDbRuntime::Start(options.dynamodb, store_, clock_, *log_));
  data_at_start_ = store_.databases();
  router_.emplace(*datastore_, dynamodb_->service(), static_cast<Controls&>(*this),
                  options.browsers);
  return absl::OkStatus();
}

bool Emulator::had_requests() const {
  return datastore_->request_count() + dynamodb_->service().request_count() > 0;
}

void Emulator::Finish() {
  server_->Close();
  log_->Flush();
  const std::string dynamodb = dynamodb_->Summary();
  if (dynamodb.empty() || datastore_->request_count() > 0) Say(keeper_->Summary());
  if (!dynamodb.empty()) Say(dynamodb);
  // Freeing millions of rows one by one would only delay the exit.
  [[maybe_unused]] static const auto* volatile const kept =
      new store::Databases(store_.databases());
}

absl::Status Emulator::Reset() {
  store_.Replace(data_at_start_);
  datastore_->DataReplaced();
  dynamodb_->DataReplaced();
  return absl::OkStatus();
}

void Emulator::Shutdown() {
  loop_.Post([this] {
    server_->Close();
    on_shutdown_();
  });
}

}  // namespace dowser::cli

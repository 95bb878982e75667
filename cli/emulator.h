#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "cli/server_options.h"
#include "emulator/datastore/service.h"
#include "emulator/store/clock.h"
#include "emulator/store/store.h"
#include "web/controls.h"
#include "web/event_loop.h"
#include "web/router.h"
#include "web/transport/server.h"

namespace dowser::cli {

// The whole emulator, wired together and listening.
class Emulator final : private web::Controls {
 public:
  // `on_shutdown` is called on the loop once a client has had the port closed. `loop` must outlive
  // the result.
  static absl::StatusOr<std::unique_ptr<Emulator>> Start(const ServerOptions& options,
                                                         web::EventLoop& loop,
                                                         std::function<void()> on_shutdown);

  const Address& address() const { return address_; }
  bool had_requests() const;
  bool refused_queries() const { return keeper_->refused_queries() > 0; }

  // After the loop has stopped: writes the log, and says what the run came to.
  void Finish();

 private:
  Emulator(const ServerOptions& options, web::EventLoop& loop, std::function<void()> on_shutdown);
  absl::Status Open(const ServerOptions& options);

  absl::Status Reset() override;
  void Shutdown() override;
  absl::StatusOr<std::string> Report() override { return keeper_->ReportJson(); }
  absl::StatusOr<std::string> Shapes() override { return keeper_->ShapesJson(); }

  web::EventLoop& loop_;
  std::function<void()> on_shutdown_;
  Address address_;
  store::Store store_;
  store::Databases data_at_start_;
  store::Clock clock_;
  std::optional<persistence::ShapeLog> log_;
  web::Alarm log_flush_;
  web::Alarm lock_wait_;
  std::unique_ptr<IndexKeeper> keeper_;
  std::optional<datastore::Service> datastore_;
  std::unique_ptr<DynamoDbRuntime> dynamodb_;
  std::optional<web::Router> router_;
  std::unique_ptr<web::Server> server_;
};

}  // namespace dowser::cli

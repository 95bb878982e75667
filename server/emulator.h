#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "emulator/datastore/service.h"
#include "emulator/store/clock.h"
#include "emulator/store/store.h"
#include "persistence/data_dir/data_directory.h"
#include "server/control/console_backend.h"
#include "server/options.h"
#include "server/recording.h"
#include "server/transfers.h"
#include "web/controls.h"
#include "web/event_loop.h"
#include "web/router.h"
#include "web/transport/server.h"

namespace dowser::server {

// The whole emulator, wired together and listening.
class Emulator final : private web::Controls {
 public:
  // `on_shutdown` is called on the loop once a client has had the port closed. With no `recording`
  // to share, it makes its own. `loop` must outlive the result.
  static absl::StatusOr<std::unique_ptr<Emulator>> Start(
      const ServerOptions& options, web::EventLoop& loop, std::function<void()> on_shutdown,
      std::shared_ptr<Recording> recording = nullptr);

  const Address& address() const { return address_; }
  const std::shared_ptr<Recording>& recording() const { return recording_; }

  // Gets each request on the port: a web::Handler.
  web::Pending Handle(web::HttpRequest& request, web::Respond respond);

  // Closes the port, tells the recording what was served, and exports if asked to.
  absl::Status Finish();

  // For the end of the process, which freeing millions of rows one by one would only delay.
  void LeaveDataInMemory() const;

 private:
  Emulator(const ServerOptions& options, web::EventLoop& loop, std::function<void()> on_shutdown);
  // `task`, made to do nothing once this object is gone. Any thread may call it.
  std::function<void()> WhileAlive(std::function<void()> task) const;

  absl::Status Open();
  absl::Status StartServices();
  absl::Status LoadData();

  Checkpoints& checkpoints() override { return *checkpoints_; }
  Faults& faults() override { return faults_; }
  const store::Clock& clock() const override { return clock_; }
  void AdvanceClock(absl::Duration by) override;
  bool replaces_dynamodb_local() const override { return options_.replaces_dynamodb_local; }
  bool may_reset() const override { return !directory_ || options_.data.allow_reset; }
  bool isolates_access_keys() const override {
    return options_.dynamodb.service.isolate_access_keys;
  }
  absl::StatusOr<persistence::Moved> Import(persistence::Transfer transfer) override;
  absl::StatusOr<persistence::Moved> Export(persistence::Transfer transfer,
                                            persistence::ExportFormat format) override;
  void Shutdown() override;
  absl::StatusOr<std::string> Report() override { return recording_->keeper().ReportJson(); }
  absl::StatusOr<std::string> Shapes() override { return recording_->keeper().ShapesJson(); }

  const ServerOptions options_;
  web::EventLoop& loop_;
  std::function<void()> on_shutdown_;
  const std::shared_ptr<bool> alive_ = std::make_shared<bool>();
  Address address_;
  store::Store store_;
  store::Clock clock_;
  Faults faults_;
  Transfers transfers_;
  std::shared_ptr<Recording> recording_;
  web::Alarm lock_wait_;
  std::optional<datastore::Service> datastore_;
  std::unique_ptr<DynamoDbRuntime> dynamodb_;
  std::optional<Checkpoints> checkpoints_;
  std::unique_ptr<persistence::DataDirectory> directory_;
  std::optional<ConsoleBackend> console_;
  std::optional<web::Router> router_;
  std::unique_ptr<web::Server> server_;
};

}  // namespace dowser::server

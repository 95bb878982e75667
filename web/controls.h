#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "emulator/checkpoints.h"
#include "emulator/faults.h"
#include "emulator/store/clock.h"
#include "persistence/transfer/transfer.h"

namespace dowser::web {

// What can be done to the emulator as a whole over HTTP.
class Controls {
 public:
  virtual ~Controls() = default;

  virtual Checkpoints& checkpoints() = 0;
  virtual Faults& faults() = 0;
  virtual const store::Clock& clock() const = 0;
  virtual void AdvanceClock(absl::Duration by) = 0;

  virtual bool replaces_dynamodb_local() const = 0;
  virtual bool may_reset() const = 0;
  virtual bool isolates_access_keys() const = 0;

  // The transfer's path is as a client gave it.
  virtual absl::StatusOr<persistence::Moved> Import(persistence::Transfer transfer) = 0;
  virtual absl::StatusOr<persistence::Moved> Export(persistence::Transfer transfer,
                                                    persistence::ExportFormat format) = 0;

  // Ends the process, after the present request has been answered.
  virtual void Shutdown() = 0;

  // As JSON: the findings so far, and the shapes so far.
  virtual absl::StatusOr<std::string> Report() = 0;
  virtual absl::StatusOr<std::string> Shapes() = 0;
};

}  // namespace dowser::web

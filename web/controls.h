#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace dowser::web {

// What can be done to the emulator as a whole over HTTP.
class Controls {
 public:
  virtual ~Controls() = default;

  // Returns both APIs' data to how it was at the start.
  virtual absl::Status Reset() = 0;

  // Ends the process, after the present request has been answered.
  virtual void Shutdown() = 0;

  // As JSON: the findings so far, and the shapes so far.
  virtual absl::StatusOr<std::string> Report() = 0;
  virtual absl::StatusOr<std::string> Shapes() = 0;
};

}  // namespace dowser::web

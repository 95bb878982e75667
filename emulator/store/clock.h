#pragma once

#include <chrono>

#include "absl/time/time.h"

namespace dowser::store {

// The emulator's time: the system's, plus however far it has been moved on.
class Clock {
 public:
  absl::Time Now() const { return absl::FromChrono(std::chrono::system_clock::now()) + advanced_; }
  absl::Duration advanced() const { return advanced_; }
  void Advance(absl::Duration by) { advanced_ += by; }

 private:
  absl::Duration advanced_;
};

}  // namespace dowser::store

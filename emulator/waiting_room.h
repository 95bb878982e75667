#pragma once

// The one way in which a request waits. It is parked, having changed nothing, and is run again when
// what it waits for may have happened. Waits are in real time, which the emulator's clock does not
// move. Used from the event loop alone.

#include <chrono>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string_view>

#include "emulator/pending.h"
#include "emulator/store/store.h"

namespace dowser {

using Instant = std::chrono::steady_clock::time_point;

enum class Awaited {
  kLocks,       // Until the next WakeLockWaiters().
  kBackground,  // Until the second thread has done the work that it has now.
  kJob,         // Until the next WakeJobWaiters().
  kFile,        // For a moment, while a file is being read, or used by another process.
};

struct Wait {
  Awaited what;
  std::optional<Instant> until;  // When to try again in any case.
};

// A request that could not be answered at once.
class ParkedRequest {
 public:
  virtual ~ParkedRequest() = default;

  // Answers the request, or else returns what it still waits for.
  virtual std::optional<Wait> Retry() = 0;

  // Comes before the next Retry() if data has been reset, restored or imported meanwhile.
  virtual void DataReplaced(const store::Store::Replacement& /*replacement*/) {}
};

class WaitingRoom {
 public:
  // Has Resume() called by the given time.
  using Alarm = std::function<void(Instant)>;

  // `store` must outlive this, and this the requests that are parked in it.
  explicit WaitingRoom(store::Store& store);

  void set_alarm(Alarm alarm) { alarm_ = std::move(alarm); }

  [[nodiscard]] Pending Park(std::shared_ptr<ParkedRequest> request, const Wait& wait);

  // To be called whenever a lock may have become free.
  void WakeLockWaiters() { WakeAll(Awaited::kLocks); }
  // To be called whenever a job has ended.
  void WakeJobWaiters() { WakeAll(Awaited::kJob); }

  // Retries the requests whose time has come, those that have waited longest first.
  void Resume();

 private:
  struct Seat {
    std::weak_ptr<ParkedRequest> request;
    Wait wait;
  };

  void BeginWait(const std::shared_ptr<Seat>& seat, const Wait& wait);
  void WakeAll(Awaited what);
  void Wake(Seat& seat);
  void RingBy(Instant when) const;

  const store::Background& background_;
  Alarm alarm_;
  std::list<std::shared_ptr<Seat>> seats_;
};

}  // namespace dowser

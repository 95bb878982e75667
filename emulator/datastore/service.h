#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "emulator/datastore/methods/method_table.h"
#include "emulator/datastore/observer.h"
#include "emulator/datastore/options.h"
#include "emulator/datastore/waits.h"
#include "emulator/faults.h"
#include "emulator/store/clock.h"
#include "emulator/store/store.h"

namespace dowser::datastore {

class Archive;
struct Backend;

// The Datastore API on protobuf bytes. It never blocks: a request that must wait for locks or
// for the background is parked, and answered from Resume(). Waits are in real time, which the
// emulator's clock does not move.
class Service {
 public:
  using Instant = std::chrono::steady_clock::time_point;
  using Answer = absl::StatusOr<std::string>;

  struct Request {
    const Method* method = nullptr;
    std::string_view project;  // From a REST path; otherwise empty.
    std::string_view message;
    bool observed = true;  // Whether it reaches the shape log and the index file.
    std::optional<std::chrono::nanoseconds> timeout;
  };

  // The first three must outlive the service.
  Service(store::Store& store, const store::Clock& clock, Observer& observer,
          const Options& options);
  ~Service();

  // Tells the service how to have Resume() called at a given time, in place of any earlier wish.
  void set_alarm(std::function<void(Instant)> alarm) { alarm_ = std::move(alarm); }

  // Calls `reply` once: at once and returning null, or else later. Dropping the result, which must
  // not outlive the service, abandons a parked request.
  [[nodiscard]] std::shared_ptr<void> Handle(const Request& request,
                                             std::function<void(Answer)> reply);

  // Lets the parked requests try again, and frees a little of what a reset has left behind.
  void Resume();

  // Both must outlive the service. Without an archive, export and import are refused.
  void set_faults(Faults& faults);
  void set_archive(Archive& archive);

  // For data from before this process: refuses to read it at any earlier time.
  void ForgetPast();

  // To be called after the emulator's clock is moved.
  void ClockMoved();

  uint64_t request_count() const { return request_count_; }

 private:
  struct Parked {
    const Method* method;
    std::string project;
    std::string message;
    bool observed;
    Instant patience;  // When it stops waiting for locks; never, while it awaits the background.
    Instant deadline;  // When its client stops waiting.
    uint64_t committing;
    int most_results;
    std::function<void(Answer)> reply;
    Waits waited;
  };

  std::optional<Answer> Retry(uint64_t number, Parked& parked, Instant now);
  void Await(Awaited what, uint64_t number, Parked& parked);
  Instant PatienceFromNow() const;
  void Abandon(uint64_t number);

  void DataReplaced(std::string_view store_name);
  void SetAlarm();

  std::unique_ptr<Backend> backend_;
  std::function<void(Instant)> alarm_;
  std::map<uint64_t, Parked> parked_;  // By number, so the longest waiting comes first.
  uint64_t request_count_ = 0;
  uint64_t ended_when_tried_ = 0;
  bool waiter_left_ = false;
};

}  // namespace dowser::datastore

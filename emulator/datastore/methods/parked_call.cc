#include "emulator/datastore/methods/parked_call.h"

#include <algorithm>
#include <string>
#include <utility>

#include "emulator/datastore/errors.h"

namespace dowser::datastore {
namespace {

class ParkedCall final : public ParkedRequest {
 public:
  ParkedCall(const Call& first, const Service::Request& request, Service::Reply reply)
      : backend_(first.backend),
        caller_(first.caller),
        number_(first.number),
        method_(*request.method),
        project_(request.project),
        message_(request.message),
        store_name_(first.store_name),
        committing_(first.committing),
        most_results_(first.most_results),
        reply_(std::move(reply)) {
    if (request.timeout) deadline_ = std::chrono::steady_clock::now() + *request.timeout;
  }

  ~ParkedCall() override { LetGo(); }

  std::optional<Wait> Retry() override {
    const Instant now = std::chrono::steady_clock::now();
    if (data_was_reset_) return Finish(errors::kResetWhileWaiting());
    if (deadline_ && now >= *deadline_) return Finish(errors::kDeadlinePassed());

    backend_.transactions.EndExpired();
    const bool was_writing = backend_.locks.RemoveWaiter(number_);
    Call call{.backend = backend_,
              .caller = caller_,
              .number = number_,
              .waited = waited_,
              .may_wait = !patience_ || now < *patience_,
              .most_results = most_results_};
    const absl::Status outcome = method_.Run(call, project_, message_);
    if (call.awaits) return WaitFor(*call.awaits);
    if (was_writing) backend_.waiting_room.WakeLockWaiters();
    return Finish(call.TakeAnswer(outcome));
  }

  // Its client belongs to the test that has ended, so it must not reach the next one's data.
  void DataReplaced(const store::Store::Replacement& replacement) override {
    if (replacement.amended == nullptr && replacement.Covers(store_name_)) data_was_reset_ = true;
  }

  Wait WaitFor(Awaited what) {
    waited_.Add(what);
    if (what == Awaited::kBackground) {
      patience_.reset();
      return {what, deadline_};
    }
    const Instant now = std::chrono::steady_clock::now();
    if (!patience_) patience_ = now + absl::ToChronoNanoseconds(backend_.options.lock_wait);
    const absl::Duration expiry =
        std::min(backend_.transactions.UntilFirstExpiry(), backend_.options.lock_wait);
    return {what, std::min({*patience_, deadline_.value_or(*patience_),
                            now + absl::ToChronoNanoseconds(expiry)})};
  }

 private:
  std::nullopt_t Finish(Service::Answer answer) {
    LetGo();
    reply_(std::move(answer));
    return std::nullopt;
  }

  // Does nothing if the method has run to its end.
  void LetGo() {
    if (backend_.locks.RemoveWaiter(number_)) backend_.waiting_room.WakeLockWaiters();
    backend_.transactions.End(committing_, /*failed=*/true);
  }

  Backend& backend_;
  const Caller caller_;
  const uint64_t number_;
  const Method& method_;
  const std::string project_;
  const std::string message_;
  const std::string store_name_;
  const uint64_t committing_;
  const int most_results_;
  const Service::Reply reply_;
  Waits waited_;
  std::optional<Instant> patience_;  // When it stops waiting for locks and files.
  std::optional<Instant> deadline_;  // When its client stops waiting.
  bool data_was_reset_ = false;
};

}  // namespace

Pending ParkCall(const Call& call, const Service::Request& request, Service::Reply reply) {
  const auto parked = std::make_shared<ParkedCall>(call, request, std::move(reply));
  return call.backend.waiting_room.Park(parked, parked->WaitFor(*call.awaits));
}

}  // namespace dowser::datastore

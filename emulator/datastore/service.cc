#include "emulator/datastore/service.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "emulator/datastore/errors.h"
#include "emulator/datastore/methods/call.h"
#include "google/protobuf/stubs/logging.h"

namespace dowser::datastore {
namespace {

Service::Answer AnswerOf(const absl::Status& outcome, Call& call) {
  if (!outcome.ok()) return outcome;
  return std::move(call.response);
}

}  // namespace

Service::Service(store::Store& store, const store::Clock& clock, Observer& observer,
                 const Options& options)
    : backend_(std::make_unique<Backend>(store, clock, observer, options)) {
  // A malformed request is its client's to hear of, not the terminal's.
  google::protobuf::SetLogHandler(nullptr);
  store.AddListener([this](std::string_view name) { DataReplaced(name); });
}

Service::~Service() = default;

void Service::set_faults(Faults& faults) { backend_->faults = &faults; }
void Service::set_archive(Archive& archive) { backend_->archive = &archive; }

std::shared_ptr<void> Service::Handle(const Request& request, std::function<void(Answer)> reply) {
  backend_->transactions.EndExpired();
  Call call{.backend = *backend_, .number = ++request_count_, .observed = request.observed};
  const absl::Status outcome = request.method->Run(call, request.project, request.message);
  if (call.awaits == Awaited::kNothing) {
    SetAlarm();
    reply(AnswerOf(outcome, call));
    return nullptr;
  }

  const Instant now = std::chrono::steady_clock::now();
  const auto entry =
      parked_
          .emplace(call.number,
                   Parked{request.method, std::string(request.project),
                          std::string(request.message), request.observed, PatienceFromNow(),
                          request.timeout ? now + *request.timeout : Instant::max(),
                          call.committing, call.most_results, std::move(reply)})
          .first;
  Await(call.awaits, call.number, entry->second);
  SetAlarm();
  return {this,
          [number = call.number](void* self) { static_cast<Service*>(self)->Abandon(number); }};
}

void Service::Resume() {
  backend_->timeline.history().FreeSomeNeedless();
  backend_->transactions.EndExpired();
  ended_when_tried_ = backend_->transactions.ended();
  waiter_left_ = false;
  const Instant now = std::chrono::steady_clock::now();
  // A reply may start or abandon other requests, so none is made while parked_ is being walked.
  std::vector<std::pair<uint64_t, Answer>> answers;
  for (auto& [number, parked] : parked_) {
    if (std::optional<Answer> answer = Retry(number, parked, now)) {
      answers.emplace_back(number, *std::move(answer));
    }
  }
  for (auto& [number, answer] : answers) {
    if (auto entry = parked_.extract(number)) entry.mapped().reply(std::move(answer));
  }
  SetAlarm();
}

void Service::DataReplaced(std::string_view store_name) {
  backend_->transactions.Abort(store_name);
  backend_->timeline.history().AddReplacement(store_name);
  backend_->lag.Forget(store_name);
  backend_->indexes.Recheck();
  SetAlarm();
}

void Service::ForgetPast() { backend_->timeline.history().ForgetUntil(backend_->timeline.Now()); }

void Service::ClockMoved() {
  backend_->transactions.EndExpired();
  SetAlarm();
}

std::optional<Service::Answer> Service::Retry(uint64_t number, Parked& parked, Instant now) {
  if (parked.patience == Instant::max() && now < parked.deadline) return std::nullopt;
  const bool was_writing = backend_->locks.RemoveWaiter(number);
  Call call{.backend = *backend_,
            .number = number,
            .observed = parked.observed,
            .waited = parked.waited,
            .may_wait = now < parked.patience,
            .most_results = parked.most_results};
  absl::Status outcome = errors::kDeadlinePassed();
  if (now < parked.deadline) {
    outcome = parked.method->Run(call, parked.project, parked.message);
  } else {
    backend_->transactions.End(parked.committing, /*failed=*/true);
  }
  if (call.awaits != Awaited::kNothing) {
    Await(call.awaits, number, parked);
    return std::nullopt;
  }
  waiter_left_ |= was_writing;
  return AnswerOf(outcome, call);
}

void Service::Await(Awaited what, uint64_t number, Parked& parked) {
  if (what == Awaited::kLocks) {
    parked.waited.for_locks = true;
    return;
  }
  ++parked.waited.for_background;
  parked.patience = Instant::max();
  backend_->background.AfterEarlierWork([this, number] {
    const auto found = parked_.find(number);
    if (found == parked_.end()) return;
    found->second.patience = PatienceFromNow();
    Resume();
  });
}

Service::Instant Service::PatienceFromNow() const {
  return std::chrono::steady_clock::now() + absl::ToChronoNanoseconds(backend_->options.lock_wait);
}

void Service::Abandon(uint64_t number) {
  const auto entry = parked_.extract(number);
  if (entry.empty()) return;
  waiter_left_ |= backend_->locks.RemoveWaiter(number);
  backend_->transactions.End(entry.mapped().committing, /*failed=*/true);
  SetAlarm();
}

void Service::SetAlarm() {
  if (alarm_ && backend_->timeline.history().has_needless()) alarm_(Instant());
  const uint64_t ended = backend_->transactions.ended();
  if (parked_.empty()) {
    ended_when_tried_ = ended;
    return;
  }
  Instant next = waiter_left_ || ended != ended_when_tried_ ? Instant() : Instant::max();
  for (const auto& [number, parked] : parked_)
    next = std::min({next, parked.patience, parked.deadline});
  if (alarm_) alarm_(next);
}

}  // namespace dowser::datastore

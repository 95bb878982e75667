#include "server/recording.h"

#include <chrono>

#include "base/messages.h"
#include "base/status_macros.h"

namespace dowser::server {

absl::StatusOr<std::shared_ptr<Recording>> Recording::Open(const ServerOptions& options,
                                                           web::EventLoop& loop) {
  std::shared_ptr<Recording> recording(new Recording(options, loop));
  ASSIGN_OR_RETURN(recording->keeper_,
                   IndexKeeper::Open(options.indexes, recording->datastore_recorder_));
  return recording;
}

Recording::Recording(const ServerOptions& options, web::EventLoop& loop)
    : log_({options.shape_log, options.fresh_log, Say}), flush_(loop, [this] { Flush(); }) {}

void Recording::FlushSoon() {
  if (!flush_.is_set()) flush_.RingWithin(std::chrono::seconds(1));
}

// Whatever another process holds up is tried again a second later.
void Recording::Flush() {
  const bool logged = log_.TryFlush();
  const bool added = keeper_->TryAddingDelayed();
  const bool said = FlushMessages();
  if (!logged || !added || !said) FlushSoon();
}

void Recording::Served(uint64_t datastore_requests, const std::string& dynamodb_summary) {
  datastore_requests_ += datastore_requests;
  if (!dynamodb_summary.empty()) dynamodb_summaries_.push_back(dynamodb_summary);
}

void Recording::Summarise() {
  log_.Flush();
  if (dynamodb_summaries_.empty() || datastore_requests_ > 0) Say(keeper_->Finish());
  for (const std::string& summary : dynamodb_summaries_) Say(summary);
}

}  // namespace dowser::server

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "emulator/pending.h"
#include "persistence/shape_log.h"
#include "server/index_keeper.h"
#include "server/options.h"
#include "server/test_run.h"
#include "web/event_loop.h"

namespace dowser::server {

// The shape log and the index file of one run, which several emulators may share.
class Recording {
 public:
  // `loop` must outlive the result.
  static absl::StatusOr<std::shared_ptr<Recording>> Open(const ServerOptions& options,
                                                         web::EventLoop& loop);

  persistence::ShapeLog& log() { return log_; }
  observe::DatastoreRecorder& datastore_recorder() { return datastore_recorder_; }
  TestRoll& tests() { return tests_; }
  IndexKeeper& keeper() { return *keeper_; }

  // For each request.
  void FlushSoon();

  // Runs that overlap are one TestRun. It ends when the last of their holds is dropped, which must
  // be before this object ends, or else with the summary.
  Pending BeginTestRun();

  // For each emulator that ends. `dynamodb_summary` is empty if it had no such requests.
  void Served(uint64_t datastore_requests, const std::string& dynamodb_summary);
  bool had_requests() const { return datastore_requests_ > 0 || !dynamodb_summaries_.empty(); }

  // Writes the log, and settles the index file.
  void Finish();
  // Says what the run came to. REQUIRES: it is finished.
  void Summarise();

 private:
  Recording(const ServerOptions& options, AdviceSettings settings, web::EventLoop& loop);

  void Flush();
  void JoinTestRun();
  absl::Status EndTestRunIfOver();
  void SummariseIndexes();

  const std::string index_file_;
  const bool lasts_one_run_;
  const AdviceSettings settings_;
  persistence::ShapeLog log_;
  observe::DatastoreRecorder datastore_recorder_{log_.tallies()};
  TestRoll tests_;
  web::Alarm flush_;
  std::unique_ptr<IndexKeeper> keeper_;
  std::optional<TestRun> run_;
  int holds_on_run_ = 0;
  uint64_t datastore_requests_ = 0;
  std::vector<std::string> dynamodb_summaries_;
};

}  // namespace dowser::server

#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "absl/status/statusor.h"
#include "emulator/datastore/index_gate.h"
#include "observe/datastore/recorder.h"
#include "persistence/index_file.h"
#include "server/options.h"
#include "server/source_watch.h"
#include "server/test_run.h"
#include "suggest/advice_settings.h"

namespace dowser::server {

// Keeps the index file in step with what a Datastore service is asked, and says on stderr what it
// adds or refuses. Until Finish() it never waits for the file.
class IndexKeeper final : public datastore::IndexGate {
 public:
  // Fails, with "FILE:LINE: cause", if the index file cannot be read. `settings` must outlive the
  // keeper, and so must `recorder`, which knows how large the entities are.
  static absl::StatusOr<std::unique_ptr<IndexKeeper>> Open(IndexOptions options,
                                                           const AdviceSettings& settings,
                                                           observe::DatastoreRecorder& recorder,
                                                           SourceOptions source);

  datastore::DeclaredIndexes Declared() override;
  // ALREADY_EXISTS and NOT_FOUND as in production. Where the file must not be written, the change
  // lasts for this run only.
  absl::Status Declare(const datastore::Index& index) override;
  absl::Status Withdraw(const datastore::Index& index) override;
  const datastore::Admission* Admit(const datastore::QueryShape& shape,
                                    const Origin& origin) override;

  SourceWatch& source() { return source_; }

  bool writes_file() const { return !options_.require_indexes && !options_.no_index_updates; }
  int64_t refused_queries() const { return refused_queries_; }

  // The index file as last read without error, and why it cannot be read now, if so.
  persistence::IndexFile::Document CurrentDocument();
  const absl::Status& FileStatus();

  // A change that the user has asked for, and that is therefore written in every mode.
  absl::Status EditFile(const persistence::IndexFile::Decision& decide);

  // Adds the indexes that had to wait because another program was using the file. Returns false if
  // that still is so, and then it should be called again.
  bool TryAddingDelayed();

  // Tells `run` of the queries and additions from now on, until it is called with null.
  void ReportTo(TestRun* run);

  // Consolidates what `run` has added. UNAVAILABLE while another program is using the file.
  absl::Status Settle(TestRun& run);

  // Tries once more to add the indexes that could not be written. Returns a summary for Say(): the
  // shapes seen, and the indexes added or still missing.
  std::string Finish();

 private:
  struct SeenQuery {
    datastore::Admission admission;
    std::optional<datastore::Verdict> told;  // What was last said of it on stderr.
    bool unwritten = false;                  // Adding its indexes has failed.
    bool failure_told = false;
    bool is_apps = false;       // It has come from elsewhere than a test file.
    bool is_tests_own = false;  // If so, it needs no index.
    Origin origin;              // Of the request for which it was last planned.
    std::optional<Instant> awaits_scan_since;

    // The end of a message about it.
    std::string Cause(const datastore::QueryShape& shape) const;
  };

  IndexKeeper(IndexOptions options, const AdviceSettings& settings,
              observe::DatastoreRecorder& recorder, SourceOptions source,
              persistence::IndexFile file);

  void CatchUp();
  void TakeDeclared();
  void ForgetAdmissions();
  absl::Status Change(const datastore::Index& index, bool declare);
  void Replan(const datastore::QueryShape& shape, SeenQuery& query);
  absl::Status AddUnwritten();
  absl::Status AddIndexesFor(const datastore::QueryShape& shape, SeenQuery& query);
  bool IsBrieflyBusy() const;
  std::optional<bool> IsTestsOwn(const datastore::QueryShape& shape, SeenQuery& query);

  const IndexOptions options_;
  const AdviceSettings& settings_;
  observe::DatastoreRecorder& recorder_;
  SourceWatch source_;
  TestRun* run_ = nullptr;
  persistence::IndexFile file_;
  absl::Status file_status_;
  persistence::IndexFile::Document document_;  // What `declared_` was made from.
  datastore::DeclaredIndexes declared_;
  // The admin API's changes, where they must not reach the file.
  std::vector<datastore::Index> declared_for_run_;
  std::vector<datastore::Index> withdrawn_for_run_;

  absl::node_hash_map<datastore::QueryShape, SeenQuery> queries_;
  std::vector<SeenQuery*> planned_;                 // Those whose admission is up to date.
  std::chrono::steady_clock::time_point retry_at_;  // For the shapes that are unwritten.
  std::optional<std::chrono::steady_clock::time_point> busy_since_;
  int64_t shapes_seen_ = 0;
  int64_t indexes_added_ = 0;
  int64_t refused_queries_ = 0;
};

}  // namespace dowser::server

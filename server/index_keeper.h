#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "absl/status/statusor.h"
#include "emulator/datastore/observer.h"
#include "observe/datastore/recorder.h"
#include "persistence/index_file.h"
#include "persistence/shape_log.h"

namespace dowser::server {

// Keeps the index file and the shape log in step with what a Datastore service is asked, and says
// on stderr what it adds or refuses.
class IndexKeeper final : public datastore::Observer {
 public:
  struct Options {
    std::string index_file = "index.yaml";
    bool require_indexes = false;   // Refuse a query that lacks its index; never write the file.
    bool no_index_updates = false;  // Answer every query; never write the file.
  };

  // Fails, with "FILE:LINE: cause", if the index file cannot be read. `log` must outlive the
  // keeper.
  static absl::StatusOr<std::unique_ptr<IndexKeeper>> Open(Options options,
                                                           persistence::ShapeLog& log);

  datastore::DeclaredIndexes Declared() override;
  // ALREADY_EXISTS and NOT_FOUND as in production. Where the file must not be written, the change
  // lasts for this run only.
  absl::Status Declare(const datastore::Index& index) override;
  absl::Status Withdraw(const datastore::Index& index) override;
  const datastore::Admission& AdmitQuery(const datastore::QueryShape& shape, bool retried) override;
  void QueryAnswered(const datastore::QueryUsage& usage) override;
  void EntityWritten(const datastore::WriteShape& entity) override;

  int64_t refused_queries() const { return refused_queries_; }

  // The index file as last read without error, and why it cannot be read now, if so.
  persistence::IndexFile::Document CurrentDocument();
  const absl::Status& file_status() const { return file_status_; }

  // A change that the user has asked for, and that is therefore written in every mode.
  absl::Status EditFile(const persistence::IndexFile::Decision& decide);

  // Tries once more to add the indexes that could not be written. Returns a summary for Say(): the
  // shapes seen, and the indexes added or still missing.
  std::string Finish();

  // The bodies of GET /_dowser/api/report and /_dowser/api/shapes, over all runs in the log.
  absl::StatusOr<std::string> ReportJson();
  absl::StatusOr<std::string> ShapesJson();

 private:
  struct SeenQuery {
    observe::QueryTally tally;
    datastore::Admission admission;
    std::optional<datastore::Verdict> told;  // What was last said of it on stderr.
    bool unwritten = false;                  // Adding its indexes has failed.
  };

  IndexKeeper(Options options, persistence::ShapeLog& log, persistence::IndexFile file);

  bool writes_file() const { return !options_.require_indexes && !options_.no_index_updates; }
  void CatchUp();
  void TakeDeclared();
  absl::Status Change(const datastore::Index& index, bool declare);
  void Replan(const datastore::QueryShape& shape, SeenQuery& query);
  void AddIndexesFor(const datastore::QueryShape& shape, SeenQuery& query);

  const Options options_;
  persistence::ShapeLog& log_;
  observe::DatastoreRecorder recorder_;
  persistence::IndexFile file_;
  absl::Status file_status_;
  persistence::IndexFile::Document document_;  // What `declared_` was made from.
  datastore::DeclaredIndexes declared_;
  // The admin API's changes, where they must not reach the file.
  std::vector<datastore::Index> declared_for_run_;
  std::vector<datastore::Index> withdrawn_for_run_;

  absl::node_hash_map<datastore::QueryShape, SeenQuery> queries_;
  std::vector<SeenQuery*> planned_;  // Those whose admission is up to date.
  SeenQuery* admitted_ = nullptr;
  std::chrono::steady_clock::time_point retry_at_;  // For the shapes that are unwritten.
  int64_t shapes_seen_ = 0;
  int64_t indexes_added_ = 0;
  int64_t refused_queries_ = 0;
};

}  // namespace dowser::server

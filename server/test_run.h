#pragma once

#include <cstdint>
#include <ctime>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "observe/datastore/recorder.h"
#include "persistence/overlapping_runs.h"
#include "persistence/shape_log.h"
#include "suggest/advice_settings.h"
#include "suggest/index_file/index_document.h"

namespace dowser::server {

// A run of tests that may add to the index file. What it adds is provisional until it ends.
class TestRun {
 public:
  // All but the first must outlive it.
  TestRun(const std::string& index_file, const AdviceSettings& settings, persistence::ShapeLog& log,
          const observe::DatastoreRecorder& recorder)
      : settings_(settings), log_(log), recorder_(recorder), others_(index_file) {}

  // For a query that needs composite indexes, whether or not it lacked them.
  void NoteQuery(const datastore::QueryShape& shape);
  void NoteAdded(const std::vector<datastore::Index>& indexes);

  // If not, there is no need to call End().
  bool HasAnythingToSettle() const { return !ledger_.provisional.empty() || others_.Exist(); }

  // The change that consolidates the provisional indexes of this run, and of those that overlapped
  // it and have ended. REQUIRES: the index file is locked, and `now` is its content.
  absl::StatusOr<datastore::IndexChange> End(const datastore::IndexDocument& now);

 private:
  void NoteBystanders(const datastore::IndexDocument& now);
  void NoteEntitySizes();

  const AdviceSettings& settings_;
  persistence::ShapeLog& log_;
  const observe::DatastoreRecorder& recorder_;
  const int64_t began_ = std::time(nullptr);
  persistence::OverlappingRuns others_;
  persistence::RunLedger ledger_;
};

}  // namespace dowser::server

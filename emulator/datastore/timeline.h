#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "emulator/datastore/limits.h"
#include "emulator/store/clock.h"
#include "emulator/store/history.h"
#include "emulator/store/store.h"
#include "google/protobuf/timestamp.pb.h"

namespace dowser::datastore {

// A project's data at one time, in microseconds.
struct Snapshot {
  store::Database data;
  int64_t time = 0;
};

// Orders all reads and commits in time, and reaches the recent past. `name` is always that of a
// project's database in the store.
class Timeline {
 public:
  Timeline(store::Store& store, const store::Clock& clock) : store_(store), clock_(clock) {}

  // At or after every commit so far, and before every later one.
  int64_t Now();
  // After every read and commit so far.
  int64_t NextCommitTime();

  const store::Database& Current(std::string_view name) const { return store_.Read(name); }
  Snapshot Latest(std::string_view name) { return {Current(name), Now()}; }
  absl::StatusOr<Snapshot> At(std::string_view name, const google::protobuf::Timestamp& read_time);

  // REQUIRES: `time` is the latest NextCommitTime().
  absl::Status Commit(std::string_view name, int64_t time, std::vector<store::Change> changes);

  // For changes that no read can see, such as the id counter's.
  absl::Status CommitUnseen(std::string_view name, const std::vector<store::Change>& changes) {
    return store_.Commit(name, changes);
  }

  // The database has been added to, as by an import. That counts as one commit.
  void NoteAmendment(std::string_view name, const store::Database& before);

  store::History& history() { return history_; }

 private:
  store::Store& store_;
  const store::Clock& clock_;
  store::History history_{limits::kReadTimeAgeMicros, limits::kHistoryBytes};
  int64_t latest_ = 0;
};

}  // namespace dowser::datastore

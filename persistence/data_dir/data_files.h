#pragma once

// A data directory's files. Snapshot N holds all that came before log N; generation 0 has none.

#include <atomic>
#include <boost/filesystem/path.hpp>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "emulator/store/store.h"
#include "persistence/data_dir/frames.h"

namespace dowser::persistence {

boost::filesystem::path LogPath(const boost::filesystem::path& folder, uint64_t generation);

// Whether anything was ever stored there.
bool HoldsData(const boost::filesystem::path& folder);

struct StoredData {
  store::Databases databases;
  bool exists = false;        // Whether the folder had any of our files.
  uint64_t generation = 0;    // Of the last log.
  size_t last_log_bytes = 0;  // Without a torn tail.
  size_t log_bytes = 0;       // Of all logs since the snapshot.
  size_t snapshot_bytes = 0;
  bool snapshot_unfinished = false;  // A later log was begun, and its snapshot is missing.
  std::vector<std::string> losses;   // When salvaging, a line for each file that is not whole.
};

// Changes nothing. An error reads "FILE: cause".
absl::StatusOr<StoredData> ReadDataFiles(const boost::filesystem::path& folder, OnDamage on_damage);

// Makes a log that has only its header.
absl::Status CreateLog(const boost::filesystem::path& folder, uint64_t generation);

// Writes the snapshot, syncs it, and deletes the files that it makes needless. Returns its size.
// Any thread may call this; it gives up once `cancelled` is set.
absl::StatusOr<size_t> WriteSnapshot(const boost::filesystem::path& folder, uint64_t generation,
                                     const store::Databases& databases,
                                     const std::atomic<bool>& cancelled);

}  // namespace dowser::persistence

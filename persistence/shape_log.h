#pragma once

#include <boost/filesystem/path.hpp>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "base/os/files.h"
#include "observe/log_records.h"
#include "observe/tallies.h"
#include "persistence/default_files.h"

namespace dowser::persistence {

// The shape log as a running server keeps it: a file that other runs may be adding to, and what
// this run has counted. The file is read again only if another run has changed it.
class ShapeLog {
 public:
  struct Options {
    boost::filesystem::path file{std::string(kDefaultShapeLog)};
    bool fresh = false;  // Forget earlier runs.
    // Told, once for each cause, why records are not reaching the file.
    std::function<void(std::string_view)> warn;
  };

  // Never fails: a log that cannot be written is kept in memory. Unless `fresh`, touches no file
  // until there is something to write.
  explicit ShapeLog(Options options);
  ShapeLog(const ShapeLog&) = delete;
  ShapeLog& operator=(const ShapeLog&) = delete;

  observe::Tallies& tallies() { return tallies_; }

  // Writes all that has been counted; call it about a second after activity. Returns false if
  // another process has the file just now, and then it should be called again.
  bool TryFlush();

  // The same for the end of the run. It waits for the file.
  void Flush();

  // With the next flush, what these tests caused before, and have not caused again, leaves the log.
  void Supersede(TestsRun run);

  // So that a run without requests can be told from a log that has gone missing.
  void CreateIfAbsent();

  // All that is in the file, from any run, and all that is not yet there. Any thread may read it.
  std::shared_ptr<const observe::LogRecords> Records();

 private:
  enum class Tidiness { kAppend, kRewriteIfGrown };

  void Collect();
  absl::Status Write(Tidiness tidiness);
  absl::Status WriteLocked(Tidiness tidiness);
  absl::Status Rewrite();
  absl::Status CatchUp();
  void WarnOfFailure(const absl::Status& written);
  void Warn(const std::string& message);

  Options options_;
  observe::Tallies tallies_;
  observe::LogRecords unwritten_;
  observe::LogRecords stored_;                      // What the file held
  std::optional<os::FileStamp> stamp_;              // when it was like this.
  std::shared_ptr<const observe::LogRecords> all_;  // Those two together; null if out of date.
  TestsRun superseding_;
  bool run_counted_ = false;
  size_t appended_bytes_ = 0;   // Since this run last rewrote the file,
  size_t rewritten_bytes_ = 0;  // to this size.
  std::string last_warning_;
};

}  // namespace dowser::persistence

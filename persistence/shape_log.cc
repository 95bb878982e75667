#include "persistence/shape_log.h"

#include <boost/filesystem/operations.hpp>
#include <fstream>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "base/os/files.h"
#include "base/os/open_files.h"
#include "base/status_macros.h"

namespace dowser::persistence {
namespace {

// A log below this size is rewritten at each flush; a larger one once it has grown by a quarter.
constexpr size_t kSmallLogBytes = size_t{64} * 1024;

// False also if a killed run left half a line, or the file is gone.
bool EndsInNewline(const boost::filesystem::path& file) {
  std::ifstream stream(file.string(), std::ios::binary);
  return stream.seekg(-1, std::ios::end) && stream.get() == '\n';
}

absl::Status MergeLogFile(const boost::filesystem::path& file, observe::LogRecords& records) {
  const absl::StatusOr<std::string> text = os::ReadFile(file);
  if (absl::IsNotFound(text.status())) return absl::OkStatus();
  RETURN_IF_ERROR(text.status());
  return observe::ParseLog(file.string(), *text, records);
}

absl::Status MergeLines(std::string_view lines, observe::LogRecords& records) {
  return observe::ParseLog("this run", std::string(observe::kLogHeader).append(lines), records);
}

absl::Status IgnoreInGit(const boost::filesystem::path& folder) {
  boost::system::error_code ignored;
  if (folder.filename() != ".dowser" || exists(folder / ".gitignore", ignored)) {
    return absl::OkStatus();
  }
  return os::ReplaceFile(folder / ".gitignore", "*\n", {.durable = false});
}

// Any other file is a user's, named by mistake.
bool BeginsAsLog(const boost::filesystem::path& file) {
  const absl::StatusOr<std::string> text = os::ReadFile(file);
  return text.ok() && (observe::kLogHeader.starts_with(*text) ||
                       text->find("\"dowser-shape-log\"") < observe::kLogHeader.size());
}

}  // namespace

ShapeLog::ShapeLog(Options options) : options_(std::move(options)) {
  boost::system::error_code ignored;
  if (!options_.fresh || !exists(options_.file, ignored)) return;
  const absl::Status emptied = os::WithFileLocked(options_.file, [&] {
    if (!BeginsAsLog(options_.file))
      return absl::FailedPreconditionError(options_.file.string() + ": not a shape log");
    return os::ReplaceFile(options_.file, observe::kLogHeader, {.durable = false});
  });
  if (!emptied.ok()) Warn(absl::StrFormat("cannot empty the shape log: %s", emptied.message()));
}

std::string ShapeLog::PendingLines() const {
  std::string lines;
  for (const auto& [id, tally] : tallies_) tally.AppendPending(lines);
  return lines;
}

void ShapeLog::Publish(observe::Tally& tally) {
  std::string line;
  tally.AppendPending(line);
  if (Write(std::move(line), /*tidy=*/false)) tally.Settle();
}

void ShapeLog::Flush() {
  std::string lines = PendingLines();
  const bool tidy =
      rewritten_bytes_ < kSmallLogBytes || appended_bytes_ + lines.size() > rewritten_bytes_ / 4;
  if (!Write(std::move(lines), tidy)) return;
  for (auto& [id, tally] : tallies_) tally.Settle();
}

observe::LogRecords ShapeLog::Records() const {
  observe::LogRecords records;
  // A file that cannot be read is reported when it is to be written.
  if (!MergeLogFile(options_.file, records).ok()) records.clear();
  MergeLines(PendingLines(), records).IgnoreError();
  return records;
}

bool ShapeLog::Write(std::string lines, bool tidy) {
  if (lines.empty()) return false;
  if (!run_counted_) {
    observe::AppendLogLine({std::string(observe::kRunRecord), "{}"},
                           {{"count", 1}, {"last_seen", absl::ToUnixSeconds(absl::Now())}}, lines);
  }
  const absl::Status written = os::WithFileLocked(options_.file, [&] {
    // The first write reads the file, so that nothing is ever added to one that is not a log.
    if (tidy || !run_counted_ || !EndsInNewline(options_.file)) return Rewrite(lines);
    appended_bytes_ += lines.size();
    ASSIGN_OR_RETURN(os::OutputFile file, os::OutputFile::Append(options_.file));
    return file.Write(lines);
  });
  if (!written.ok()) {
    Warn(absl::StrFormat("cannot write the shape log: %s%s", written.message(),
                         absl::IsInvalidArgument(written) && BeginsAsLog(options_.file)
                             ? " (--fresh-log starts anew)"
                             : ""));
    return false;
  }
  run_counted_ = true;
  return true;
}

absl::Status ShapeLog::Rewrite(std::string_view lines) {
  observe::LogRecords records;
  RETURN_IF_ERROR(MergeLogFile(options_.file, records));
  RETURN_IF_ERROR(MergeLines(lines, records));
  std::string text(observe::kLogHeader);
  for (const auto& [id, record] : records) observe::AppendLogLine(id, record.counters, text);
  RETURN_IF_ERROR(IgnoreInGit(options_.file.parent_path()));
  RETURN_IF_ERROR(os::ReplaceFile(options_.file, text, {.durable = false}));
  appended_bytes_ = 0;
  rewritten_bytes_ = text.size();
  return absl::OkStatus();
}

void ShapeLog::Warn(const std::string& message) {
  if (message != last_warning_ && options_.warn) options_.warn("warning: " + message);
  last_warning_ = message;
}

}  // namespace dowser::persistence

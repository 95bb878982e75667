#include "persistence/shape_log.h"

#include <boost/filesystem/operations.hpp>
#include <fstream>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "persistence/files.h"
#include "persistence/streams.h"
#include "suggest/status_macros.h"

namespace dowser::persistence {
namespace {

// A log below this size is rewritten at each flush; a larger one once it has grown by a quarter.
constexpr size_t kSmallLogBytes = size_t{64} * 1024;

// False also if a killed run left half a line, or the file is gone.
bool EndsInNewline(const boost::filesystem::path& file) {
  std::ifstream stream(file.string(), std::ios::binary);
  return stream.seekg(-1, std::ios::end) && stream.get() == '\n';
}

absl::Status MergeLogFile(const boost::filesystem::path& file, LogRecords& records) {
  const absl::StatusOr<std::string> text = ReadFile(file);
  if (absl::IsNotFound(text.status())) return absl::OkStatus();
  RETURN_IF_ERROR(text.status());
  return ParseLog(file.string(), *text, records);
}

absl::Status MergeLines(std::string_view lines, LogRecords& records) {
  return ParseLog("this run", std::string(kLogHeader).append(lines), records);
}

absl::Status IgnoreInGit(const boost::filesystem::path& folder) {
  boost::system::error_code ignored;
  if (folder.filename() != ".dowser" || exists(folder / ".gitignore", ignored)) {
    return absl::OkStatus();
  }
  return ReplaceFile(folder / ".gitignore", "*\n", {.durable = false});
}

// Any other file is a user's, named by mistake.
bool BeginsAsLog(const boost::filesystem::path& file) {
  const absl::StatusOr<std::string> text = ReadFile(file);
  return text.ok() &&
         (kLogHeader.starts_with(*text) || text->find("\"dowser-shape-log\"") < kLogHeader.size());
}

}  // namespace

ShapeLog::ShapeLog(Options options) : options_(std::move(options)) {
  boost::system::error_code ignored;
  if (!options_.fresh || !exists(options_.file, ignored)) return;
  const absl::Status emptied = WithFileLocked(options_.file, [&] {
    if (!BeginsAsLog(options_.file))
      return absl::FailedPreconditionError(options_.file.string() + ": not a shape log");
    return ReplaceFile(options_.file, kLogHeader, {.durable = false});
  });
  if (!emptied.ok()) Warn(absl::StrFormat("cannot empty the shape log: %s", emptied.message()));
}

Tally& ShapeLog::Track(std::string_view type, const JsonText& shape) {
  RecordId id{std::string(type), shape.text()};
  if (full() && !tallies_.contains(id)) {
    Warn(absl::StrFormat("the shape log takes no more than %d shapes from one run",
                         limits::kShapeRecords));
    return overflow_;
  }
  const auto entry = tallies_.try_emplace(std::move(id)).first;
  entry->second.id_ = &entry->first;
  return entry->second;
}

void ShapeLog::AppendPending(const Tally& tally, std::string& lines) {
  if (tally.id_ == nullptr || tally.withheld_) return;
  if (std::ranges::any_of(tally.counters_, [](const auto& entry) { return entry.second != 0; })) {
    AppendLogLine(*tally.id_, tally.counters_, lines);
  }
}

void ShapeLog::Settle(Tally& tally) {
  if (tally.withheld_) return;
  for (auto& [name, value] : tally.counters_) value = 0;
}

std::string ShapeLog::PendingLines() const {
  std::string lines;
  for (const auto& [id, tally] : tallies_) AppendPending(tally, lines);
  return lines;
}

void ShapeLog::Publish(Tally& tally) {
  std::string line;
  AppendPending(tally, line);
  if (Write(std::move(line), /*tidy=*/false)) Settle(tally);
}

void ShapeLog::Flush() {
  std::string lines = PendingLines();
  const bool tidy =
      rewritten_bytes_ < kSmallLogBytes || appended_bytes_ + lines.size() > rewritten_bytes_ / 4;
  if (!Write(std::move(lines), tidy)) return;
  for (auto& [id, tally] : tallies_) Settle(tally);
}

LogRecords ShapeLog::Records() const {
  LogRecords records;
  // A file that cannot be read is reported when it is to be written.
  if (!MergeLogFile(options_.file, records).ok()) records.clear();
  MergeLines(PendingLines(), records).IgnoreError();
  return records;
}

bool ShapeLog::Write(std::string lines, bool tidy) {
  if (lines.empty()) return false;
  if (!run_counted_) {
    AppendLogLine({std::string(kRunRecord), "{}"},
                  {{"count", 1}, {"last_seen", absl::ToUnixSeconds(absl::Now())}}, lines);
  }
  const absl::Status written = WithFileLocked(options_.file, [&] {
    // The first write reads the file, so that nothing is ever added to one that is not a log.
    if (tidy || !run_counted_ || !EndsInNewline(options_.file)) return Rewrite(lines);
    appended_bytes_ += lines.size();
    ASSIGN_OR_RETURN(OutputFile file, OutputFile::Append(options_.file));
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
  LogRecords records;
  RETURN_IF_ERROR(MergeLogFile(options_.file, records));
  RETURN_IF_ERROR(MergeLines(lines, records));
  std::string text(kLogHeader);
  for (const auto& [id, record] : records) AppendLogLine(id, record.counters, text);
  RETURN_IF_ERROR(IgnoreInGit(options_.file.parent_path()));
  RETURN_IF_ERROR(ReplaceFile(options_.file, text, {.durable = false}));
  appended_bytes_ = 0;
  rewritten_bytes_ = text.size();
  return absl::OkStatus();
}

void ShapeLog::Warn(const std::string& message) {
  if (message != last_warning_ && options_.warn) options_.warn("warning: " + message);
  last_warning_ = message;
}

}  // namespace dowser::persistence

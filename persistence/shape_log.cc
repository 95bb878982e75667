#include "persistence/shape_log.h"

#include <boost/filesystem/operations.hpp>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "base/limits.h"
#include "base/os/open_files.h"
#include "base/status_macros.h"
#include "observe/log_text.h"

namespace dowser::persistence {
namespace {

using observe::kLogHeader;
using observe::LogRecords;

// A log below this size is rewritten at each flush; a larger one once it has grown by a quarter.
constexpr size_t kSmallLogBytes = size_t{64} * 1024;

// False also if a killed run left half a line, or the file is gone.
bool EndsInNewline(const boost::filesystem::path& file) {
  const absl::StatusOr<os::MappedFile> mapped = os::MappedFile::Open(file);
  return mapped.ok() && mapped->contents().ends_with('\n');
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
  return text.ok() &&
         (kLogHeader.starts_with(*text) || text->find("\"dowser-shape-log\"") < kLogHeader.size());
}

absl::Status EmptyLog(const boost::filesystem::path& file) {
  return os::WithFileLocked(file, [&] {
    if (!BeginsAsLog(file))
      return absl::FailedPreconditionError(file.string() + ": not a shape log");
    return os::ReplaceFile(file, kLogHeader, {.durable = false});
  });
}

}  // namespace

ShapeLog::ShapeLog(Options options)
    : options_(std::move(options)), tallies_([this](const LogRecords& urgent) {
        unwritten_.Merge(urgent);
        all_.reset();
        const absl::Status written = Write(Tidiness::kAppend);
        if (!absl::IsUnavailable(written)) WarnOfFailure(written);
      }) {
  boost::system::error_code ignored;
  if (!options_.fresh || !exists(options_.file, ignored)) return;
  const absl::Status emptied = os::RetryWhileBusy([this] { return EmptyLog(options_.file); });
  if (!emptied.ok()) Warn(absl::StrFormat("cannot empty the shape log: %s", emptied.message()));
}

bool ShapeLog::TryFlush() {
  Collect();
  const absl::Status written = Write(Tidiness::kRewriteIfGrown);
  if (absl::IsUnavailable(written)) return false;
  WarnOfFailure(written);
  return true;
}

void ShapeLog::Flush() {
  Collect();
  WarnOfFailure(os::RetryWhileBusy([this] { return Write(Tidiness::kRewriteIfGrown); }));
}

void ShapeLog::Supersede(TestsRun run) {
  boost::system::error_code ignored;
  if (!run.names.empty() && exists(options_.file, ignored)) superseding_ = std::move(run);
}

void ShapeLog::CreateIfAbsent() {
  const auto create = [this] {
    boost::system::error_code ignored;
    return exists(options_.file, ignored) ? absl::OkStatus() : Rewrite();
  };
  WarnOfFailure(os::RetryWhileBusy([&] { return os::WithFileLocked(options_.file, create); }));
}

std::shared_ptr<const LogRecords> ShapeLog::Records() {
  Collect();
  CatchUp().IgnoreError();  // A file that cannot be read is reported when it is to be written.
  if (all_ == nullptr) {
    const auto all = std::make_shared<LogRecords>(stored_);
    all->Merge(unwritten_);
    all_ = all;
  }
  return all_;
}

void ShapeLog::Collect() {
  if (tallies_.DrainInto(unwritten_)) all_.reset();
  if (tallies_.full()) {
    Warn(absl::StrFormat("the shape log takes no more than %d shapes from one run",
                         limits::kShapeRecords));
  }
}

absl::Status ShapeLog::Write(Tidiness tidiness) {
  if (unwritten_.size() == 0 && superseding_.names.empty()) return absl::OkStatus();
  if (!run_counted_) {
    auto& run = unwritten_.Of<observe::RunRecord>()[{}];
    run.count = 1;
    run.last_seen = absl::ToUnixSeconds(absl::Now());
    run_counted_ = true;
    all_.reset();
  }
  RETURN_IF_ERROR(os::WithFileLocked(options_.file, [&] { return WriteLocked(tidiness); }));
  unwritten_ = {};
  return absl::OkStatus();
}

absl::Status ShapeLog::WriteLocked(Tidiness tidiness) {
  // The first write reads the file, so that nothing is ever added to one that is not a log.
  if (rewritten_bytes_ == 0 || !EndsInNewline(options_.file)) return Rewrite();
  const std::string lines = LogLines(unwritten_);
  const bool has_grown =
      rewritten_bytes_ < kSmallLogBytes || appended_bytes_ + lines.size() > rewritten_bytes_ / 4;
  if (tidiness == Tidiness::kRewriteIfGrown && (has_grown || !superseding_.names.empty()))
    return Rewrite();

  const bool is_as_known = stamp_ == os::StampOf(options_.file);
  ASSIGN_OR_RETURN(os::OutputFile file, os::OutputFile::Append(options_.file));
  RETURN_IF_ERROR(file.Write(lines));
  appended_bytes_ += lines.size();
  stored_.Merge(unwritten_);
  stamp_ = is_as_known ? std::optional(os::StampOf(options_.file)) : std::nullopt;
  return absl::OkStatus();
}

absl::Status ShapeLog::Rewrite() {
  RETURN_IF_ERROR(CatchUp());
  RETURN_IF_ERROR(IgnoreInGit(options_.file.parent_path()));
  stamp_.reset();  // Unless the file is written, it must be read again.
  stored_.Merge(unwritten_);
  stored_.Tidy(superseding_);
  all_.reset();
  const std::string text = std::string(kLogHeader) + LogLines(stored_);
  RETURN_IF_ERROR(os::ReplaceFile(options_.file, text, {.durable = false}));
  stamp_ = os::StampOf(options_.file);
  superseding_ = {};
  appended_bytes_ = 0;
  rewritten_bytes_ = text.size();
  return absl::OkStatus();
}

absl::Status ShapeLog::CatchUp() {
  const os::FileStamp stamp = os::StampOf(options_.file);
  if (stamp == stamp_) return absl::OkStatus();
  stamp_.reset();
  stored_ = {};
  all_.reset();
  LogRecords records;
  if (const absl::StatusOr<std::string> text = os::ReadFile(options_.file); text.ok()) {
    RETURN_IF_ERROR(ParseLog(options_.file.string(), *text, records));
  } else if (!absl::IsNotFound(text.status())) {
    return text.status();
  }
  stored_ = std::move(records);
  stamp_ = stamp;
  return absl::OkStatus();
}

void ShapeLog::WarnOfFailure(const absl::Status& written) {
  if (written.ok()) return;
  const bool is_damaged = absl::IsInvalidArgument(written) && BeginsAsLog(options_.file);
  Warn(absl::StrFormat("cannot write the shape log: %s%s", written.message(),
                       is_damaged ? " (--fresh-log starts anew)" : ""));
}

void ShapeLog::Warn(const std::string& message) {
  if (message != last_warning_ && options_.warn) options_.warn("warning: " + message);
  last_warning_ = message;
}

}  // namespace dowser::persistence

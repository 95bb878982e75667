#include "persistence/index_file.h"

#include <sys/stat.h>

#include "absl/time/clock.h"
#include "base/os/files.h"
#include "base/status_macros.h"

namespace dowser::persistence {
namespace {

using datastore::IndexChange;
using datastore::IndexDocument;

constexpr int kUpdateAttempts = 20;
// An editor that saves in place first empties the file. Replacing it then would lose the edit.
constexpr absl::Duration kSavePatience = absl::Milliseconds(100);

// Whether the file could change again without getting another time. Some file systems count in
// steps of two seconds.
bool IsRecent(int64_t changed_ns, absl::Duration within = absl::Milliseconds(20)) {
  if (changed_ns % 1'000'000'000 == 0) within += absl::Seconds(2);
  return absl::AbsDuration(absl::Now() - absl::FromUnixNanos(changed_ns)) < within;
}

}  // namespace

IndexFile::IndexFile(boost::filesystem::path file)
    : file_(std::move(file)),
      document_(std::make_shared<IndexDocument>(datastore::NewIndexDocument(file_.string()))) {}

absl::StatusOr<IndexFile> IndexFile::Open(boost::filesystem::path file) {
  IndexFile opened(std::move(file));
  RETURN_IF_ERROR(opened.Refresh());
  return opened;
}

IndexFile::Stamp IndexFile::ReadStamp() const {
  struct stat about;
  if (stat(file_.c_str(), &about) != 0) return {};
#ifdef __APPLE__
  const timespec changed = about.st_ctimespec;
#else
  const timespec changed = about.st_ctim;
#endif
  return {about.st_ino, about.st_size, absl::ToUnixNanos(absl::TimeFromTimespec(changed))};
}

absl::StatusOr<std::optional<std::string>> IndexFile::ReadText() const {
  absl::StatusOr<std::string> text = os::ReadFile(file_);
  if (absl::IsNotFound(text.status())) return std::nullopt;
  if (!text.ok()) return text.status();
  return *std::move(text);
}

const absl::Status& IndexFile::Refresh() {
  const Stamp stamp = ReadStamp();
  if (stamp == stamp_) return status_;
  stamp_ = IsRecent(stamp.changed_ns) ? std::nullopt : std::optional(stamp);
  status_ = Reload();
  // A lack of descriptors passes without the file changing.
  if (absl::IsResourceExhausted(status_)) stamp_.reset();
  return status_;
}

absl::Status IndexFile::Reload() {
  ASSIGN_OR_RETURN(std::optional<std::string> text, ReadText());
  if (text == text_) return parsed_;
  text_ = std::move(text);
  absl::StatusOr<IndexDocument> document =
      text_ ? datastore::ParseIndexDocument(file_.string(), *text_)
            : datastore::NewIndexDocument(file_.string());
  parsed_ = document.status();
  if (document.ok()) document_ = std::make_shared<IndexDocument>(*std::move(document));
  return parsed_;
}

absl::StatusOr<IndexChange> IndexFile::Update(const Decision& decide) {
  absl::StatusOr<IndexChange> change;
  RETURN_IF_ERROR(os::WithFileLocked(file_, [&] {
    int attempts = 0;
    do {
      change = TryUpdate(decide);
    } while (absl::IsAborted(change.status()) && ++attempts < kUpdateAttempts);
    return change.status();
  }));
  return change;
}

absl::StatusOr<IndexChange> IndexFile::TryUpdate(const Decision& decide) {
  if (const Stamp stamp = ReadStamp();
      stamp.size == 0 && IsRecent(stamp.changed_ns, kSavePatience)) {
    absl::SleepFor(kSavePatience);
  }
  stamp_.reset();
  RETURN_IF_ERROR(Reload());
  ASSIGN_OR_RETURN(IndexChange change, decide(*document_));
  if (change.empty()) return change;
  ASSIGN_OR_RETURN(IndexDocument edited, datastore::Edited(*document_, change));
  const auto unchanged = [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const std::optional<std::string> now, ReadText());
    return now == text_ ? absl::OkStatus()
                        : absl::AbortedError(file_.string() + ": keeps changing");
  };
  RETURN_IF_ERROR(os::ReplaceFile(file_, edited.text, {.confirm = unchanged}));
  text_ = edited.text;
  document_ = std::make_shared<IndexDocument>(std::move(edited));
  return change;
}

}  // namespace dowser::persistence

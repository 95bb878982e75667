#include "persistence/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <boost/filesystem/operations.hpp>
#include <cerrno>
#include <cstdio>
#include <memory>

#include "absl/cleanup/cleanup.h"
#include "absl/time/clock.h"
#include "suggest/status_macros.h"

namespace dowser::persistence {
namespace {

namespace fs = boost::filesystem;

constexpr int kMaxLinks = 40;
constexpr absl::Duration kLockPatience = absl::Seconds(20);

absl::Status LastError(const fs::path& file) { return absl::ErrnoToStatus(errno, file.string()); }

fs::path FolderOf(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

absl::Status WriteAll(int descriptor, std::string_view contents, const fs::path& file) {
  while (!contents.empty()) {
    const ssize_t written = write(descriptor, contents.data(), contents.size());
    if (written < 0 && errno != EINTR) return LastError(file);
    if (written > 0) contents.remove_prefix(written);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const boost::filesystem::path& file) {
  const std::unique_ptr<FILE, int (*)(FILE*)> stream(std::fopen(file.c_str(), "rbe"), std::fclose);
  if (!stream) return LastError(file);
  std::string contents;
  std::array<char, 65536> block;
  while (const size_t size = std::fread(block.data(), 1, block.size(), stream.get())) {
    contents.append(block.data(), size);
  }
  if (std::ferror(stream.get()) != 0) return LastError(file);
  return contents;
}

fs::path FollowLinks(fs::path file) {
  for (int i = 0; i < kMaxLinks; ++i) {
    boost::system::error_code no_link;
    const fs::path target = fs::read_symlink(file, no_link);
    if (no_link) break;
    file = target.is_absolute() ? target : file.parent_path() / target;
  }
  return file;
}

absl::Status ReplaceFile(const fs::path& file, std::string_view contents,
                         const ReplaceOptions& options) {
  const fs::path target = FollowLinks(file);
  struct stat old;
  const bool exists = lstat(target.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    return absl::FailedPreconditionError(file.string() + ": not a regular file");
  }
  if (exists && access(target.c_str(), W_OK) != 0) return LastError(file);

  const fs::path draft = FolderOf(target) / fs::unique_path(".dowser-%%%%%%%%%%%%.tmp");
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) return LastError(file);
  const absl::Cleanup discard = [&] {
    close(descriptor);
    unlink(draft.c_str());
  };
  if (exists) {
    // Only root may give a file away; for others it is enough that the mode stays.
    [[maybe_unused]] const int ignored = fchown(descriptor, old.st_uid, old.st_gid);
    if (fchmod(descriptor, old.st_mode & 07777) != 0) return LastError(file);
  }
  RETURN_IF_ERROR(WriteAll(descriptor, contents, file));
  if (options.durable && fsync(descriptor) != 0) return LastError(file);
  if (options.confirm) RETURN_IF_ERROR(options.confirm());
  return rename(draft.c_str(), target.c_str()) == 0 ? absl::OkStatus() : LastError(file);
}

absl::Status AppendToFile(const fs::path& file, std::string_view contents) {
  const int descriptor = open(file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (descriptor < 0) return LastError(file);
  const absl::Cleanup closer = [&] { close(descriptor); };
  return WriteAll(descriptor, contents, file);
}

absl::Status MakeFolders(const fs::path& folder) {
  boost::system::error_code error;
  fs::create_directories(fs::absolute(folder), error);  // Boost refuses a bare ".".
  return error ? absl::ErrnoToStatus(error.value(), folder.string()) : absl::OkStatus();
}

absl::Status WithFileLocked(const fs::path& file, const std::function<absl::Status()>& action) {
  const fs::path folder = FolderOf(FollowLinks(file));
  RETURN_IF_ERROR(MakeFolders(folder));
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return LastError(file);
  const absl::Cleanup unlock = [&] { close(descriptor); };
  const absl::Time deadline = absl::Now() + kLockPatience;
  // Any other failure means a file system without locks, which is no reason to give up the file.
  while (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (absl::Now() > deadline) {
      return absl::UnavailableError(file.string() + ": another process keeps its folder locked");
    }
    absl::SleepFor(absl::Microseconds(200));
  }
  return action();
}

}  // namespace dowser::persistence

#include "persistence/transfer/line_files.h"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/os/open_files.h"
#include "base/status_macros.h"
#include "base/text.h"

namespace dowser::persistence {
namespace {

constexpr unsigned kLineBlockBytes = 128 << 10;

}  // namespace

size_t ReadBlock(gzFile_s* file, char* block, unsigned size) {
  int error = Z_OK;
  gzerror(file, &error);
  return error == Z_OK ? std::max(gzread(file, block, size), 0) : 0;
}

std::string ReadFirstBlock(gzFile_s* file) {
  std::string text;
  for (size_t size = 1; size > 0 && (text.empty() || IsUtf16(text));) {
    const size_t before = text.size();
    text.resize(before + kLineBlockBytes);
    size = ReadBlock(file, &text[before], kLineBlockBytes);
    text.resize(before + size);
  }
  return FromUtf16(std::move(text));
}

absl::StatusOr<LineFile> LineFile::ToRead(const boost::filesystem::path& file) {
  ASSIGN_OR_RETURN(LineFile opened, Open(file, "rbe"));
  opened.unread_ = ReadFirstBlock(opened.stream_.get());
  RETURN_IF_ERROR(opened.LastError());
  return opened;
}

absl::StatusOr<LineFile> LineFile::ToWrite(const boost::filesystem::path& file, bool gzipped) {
  return Open(file, gzipped ? "wb1e" : "wbTe");
}

absl::StatusOr<LineFile> LineFile::Open(const boost::filesystem::path& file, const char* mode) {
  LineFile opened;
  opened.file_ = file;
  opened.stream_ = {gzopen(file.c_str(), mode), gzclose};
  if (!opened.stream_) return absl::ErrnoToStatus(errno, file.string());
  // A read of twice its buffer's size is one that zlib does not copy.
  gzbuffer(opened.stream_.get(), kLineBlockBytes / 2);
  return opened;
}

absl::StatusOr<bool> LineFile::ReadMore() {
  const size_t kept = unread_.size() - start_;
  if (kept > kLineBytes) {
    return absl::InvalidArgumentError(
        absl::StrFormat("%s: a record is longer than %d bytes", file_.string(), kLineBytes));
  }
  // Unlike erasing, this spares the string from filling the block with zeros again.
  if (start_ > 0) std::memmove(unread_.data(), &unread_[std::exchange(start_, 0)], kept);
  unread_.resize(kept + kLineBlockBytes);
  unread_.resize(kept + ReadBlock(stream_.get(), &unread_[kept], kLineBlockBytes));
  RETURN_IF_ERROR(LastError());
  return unread_.size() > kept;
}

absl::StatusOr<std::string_view> LineFile::ReadLine() {
  size_t end = unread_.find('\n', start_);
  for (bool more = true; more && end == std::string::npos;) {
    const size_t searched = unread_.size() - start_;
    ASSIGN_OR_RETURN(more, ReadMore());
    end = unread_.find('\n', searched);
  }
  const size_t start = std::exchange(start_, end == std::string::npos ? unread_.size() : end + 1);
  return std::string_view{unread_}.substr(start, start_ - start);
}

absl::StatusOr<std::string_view> LineFile::WithTheRest(std::string_view last_line) {
  start_ -= last_line.size();
  for (bool more = true; more;) {
    ASSIGN_OR_RETURN(more, ReadMore());
  }
  start_ = unread_.size();
  return std::string_view{unread_};
}

absl::Status LineFile::WriteLine(std::string_view line) {
  gzfwrite(line.data(), 1, line.size(), stream_.get());
  gzputc(stream_.get(), '\n');
  return LastError();
}

absl::Status LineFile::Close() {
  if (gzclose(stream_.release()) != Z_OK) return absl::ErrnoToStatus(errno, file_.string());
  return os::Sync(file_);
}

absl::Status LineFile::LastError() const {
  int code = Z_OK;
  const char* message = gzerror(stream_.get(), &code);  // It starts with the file's name.
  return code == Z_OK ? absl::OkStatus() : absl::InvalidArgumentError(message);
}

}  // namespace dowser::persistence

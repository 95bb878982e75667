#pragma once

// Text files of any size, through zlib, which passes plain ones through. Errors name the file.

#include <boost/filesystem/path.hpp>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

struct gzFile_s;

namespace dowser::persistence {

// 0 at the end, and once gzerror has something to tell. Newer zlibs would forget that the file is
// cut short if it were read again.
size_t ReadBlock(gzFile_s* file, char* block, unsigned size);

// Reads a file's first block. UTF-16 is read to its end instead, and comes as UTF-8.
std::string ReadFirstBlock(gzFile_s* file);

class LineFile {
 public:
  static constexpr size_t kLineBytes = 256 << 20;

  static absl::StatusOr<LineFile> ToRead(const boost::filesystem::path& file);
  static absl::StatusOr<LineFile> ToWrite(const boost::filesystem::path& file, bool gzipped);

  // With its line end, and valid until the next call. Empty at the end of the file.
  absl::StatusOr<std::string_view> ReadLine();
  // `last_line`, which ends what ReadLine() has just given, and all that follows it.
  absl::StatusOr<std::string_view> WithTheRest(std::string_view last_line);

  absl::Status WriteLine(std::string_view line);

  // Needed after writing.
  absl::Status Close();

 private:
  static absl::StatusOr<LineFile> Open(const boost::filesystem::path& file, const char* mode);
  absl::Status LastError() const;
  // Adds a block to `unread_`, and drops what is before `start_`. False at the end of the file.
  absl::StatusOr<bool> ReadMore();

  boost::filesystem::path file_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> stream_{nullptr, nullptr};
  std::string unread_;
  size_t start_ = 0;  // In unread_.
};

}  // namespace dowser::persistence

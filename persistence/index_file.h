#pragma once

#include <boost/filesystem/path.hpp>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "suggest/index_file/index_document.h"

namespace dowser::persistence {

// A user's index file, which editors and other Dowsers may change at any time. A file that does not
// exist has no indexes.
class IndexFile {
 public:
  using Document = std::shared_ptr<const datastore::IndexDocument>;
  using Decision =
      std::function<absl::StatusOr<datastore::IndexChange>(const datastore::IndexDocument&)>;

  // An error reads "FILE:LINE: cause".
  static absl::StatusOr<IndexFile> Open(boost::filesystem::path file);

  // As last read without error: the same pointer for as long as the text is the same.
  const Document& document() const { return document_; }
  bool exists() const { return text_.has_value(); }

  // Catches up with the disk, for the price of one stat() if nothing has changed. Fails for as long
  // as the file cannot be read or parsed.
  const absl::Status& Refresh();

  // Makes the change that `decide` wants in the file as it is now, under a lock, and returns it.
  // `decide` is asked again if an editor saves meanwhile. On an error the file is untouched.
  absl::StatusOr<datastore::IndexChange> Update(const Decision& decide);

 private:
  // Changes whenever the file does, except within one tick of the file system's clock.
  struct Stamp {
    uint64_t inode = 0;
    int64_t size = -1;
    int64_t changed_ns = 0;

    bool operator==(const Stamp&) const = default;
  };

  explicit IndexFile(boost::filesystem::path file);

  Stamp ReadStamp() const;
  absl::StatusOr<std::optional<std::string>> ReadText() const;
  absl::Status Reload();
  absl::StatusOr<datastore::IndexChange> TryUpdate(const Decision& decide);

  boost::filesystem::path file_;
  std::optional<Stamp> stamp_;       // Unset while it is too recent to be trusted.
  std::optional<std::string> text_;  // As last read, whether or not it parsed.
  absl::Status parsed_;              // How parsing `text_` went.
  absl::Status status_;
  Document document_;
};

}  // namespace dowser::persistence

#pragma once

#include <boost/filesystem/path.hpp>

#include "absl/status/statusor.h"

namespace dowser::os {

// A temporary folder that only this user can enter, and that lasts as long as this object.
class PrivateFolder {
 public:
  PrivateFolder() = default;
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  ~PrivateFolder();

  // Returns its absolute path. May be called once.
  absl::StatusOr<boost::filesystem::path> Make();

 private:
  boost::filesystem::path path_;
};

}  // namespace dowser::os

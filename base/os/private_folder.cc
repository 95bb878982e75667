#include "base/os/private_folder.h"

#include <boost/filesystem/operations.hpp>
#include <cerrno>
#include <cstdlib>
#include <string>

#include "base/os/process.h"

namespace dowser::os {

PrivateFolder::~PrivateFolder() {
  boost::system::error_code ignored;
  if (!path_.empty()) boost::filesystem::remove_all(path_, ignored);
}

absl::StatusOr<boost::filesystem::path> PrivateFolder::Make() {
  std::string name = FirstSet({"TMPDIR"}, "/tmp") + "/dowser-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) return absl::ErrnoToStatus(errno, "cannot make " + name);
  return path_ = boost::filesystem::absolute(name);
}

}  // namespace dowser::os

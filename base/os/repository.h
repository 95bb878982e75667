#pragma once

// Folders, and what git says of them.

#include <boost/filesystem/path.hpp>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace dowser::os {

// The names in a folder, sorted. Symbolic links and special files are left out.
struct FolderContents {
  std::vector<std::string> files;
  std::vector<std::string> folders;
};

// An error reads "FOLDER: cause".
absl::StatusOr<FolderContents> ListFolder(const boost::filesystem::path& folder);

// Absolute, and without symbolic links, as far as it exists.
boost::filesystem::path RealPath(const boost::filesystem::path& path);

// The top of the git working tree that `folder` is in, or else nothing. REQUIRES: it is absolute.
boost::filesystem::path RepositoryRoot(const boost::filesystem::path& folder);

// The files and folders in `folder` that git ignores, as paths from there. Empty if git is not
// installed, or does not take the folder for part of a repository.
std::set<std::string> IgnoredByGit(const boost::filesystem::path& folder);

}  // namespace dowser::os

#pragma once

#include <boost/filesystem/path.hpp>
#include <functional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace dowser::os {

// The whole file. An error reads "FILE: cause", and is NOT_FOUND if there is no such file.
absl::StatusOr<std::string> ReadFile(const boost::filesystem::path& file);

// Where `file` really is, or will be once it is created: at the end of its symbolic links.
boost::filesystem::path FollowLinks(boost::filesystem::path file);

// Creates `folder` and its parents, where they are missing.
absl::Status MakeFolders(const boost::filesystem::path& folder);

struct ReplaceOptions {
  bool durable = true;  // Whether the contents must outlast a power cut, not only the process.
  // Called at the last moment; an error leaves the file as it is.
  std::function<absl::Status()> confirm;
};

// Creates or replaces `file` in one step, keeping its mode, owner and symbolic links. Refuses a
// file that is read-only or not a regular one.
absl::Status ReplaceFile(const boost::filesystem::path& file, std::string_view contents,
                         const ReplaceOptions& options = {});

// Runs `action` while no other Dowser does so for this file. Creates the file's folder if need be.
// The lock is on that folder, as the file itself gets replaced, so calls must not nest.
absl::Status WithFileLocked(const boost::filesystem::path& file,
                            const std::function<absl::Status()>& action);

}  // namespace dowser::os

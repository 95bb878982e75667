#pragma once

#include <boost/filesystem/path.hpp>
#include <cstdint>
#include <optional>

#include "base/os/open_files.h"

namespace dowser::os {

// Lets the processes that care about one file see whether there are others. It keeps nobody out,
// writes nothing, and ends with this object or its process.
class Presence {
 public:
  // The file need not exist. None if its folder does not, or the file system has no locks.
  static std::optional<Presence> Announce(const boost::filesystem::path& file);

  bool IsAlone() const;

 private:
  Presence(Descriptor folder, int64_t byte) : folder_(std::move(folder)), byte_(byte) {}

  // Each process holds a shared lock on one byte of the folder, chosen by the file's name.
  Descriptor folder_;
  int64_t byte_;
};

}  // namespace dowser::os

#pragma once

#include <boost/filesystem/operations.hpp>
#include <fstream>
#include <string>

#include "base/os/files.h"

namespace dowser::testing {

// A folder that lasts as long as this object.
class ScratchFolder {
 public:
  ScratchFolder() { create_directory(path_); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { remove_all(path_); }

  boost::filesystem::path operator/(const std::string& name) const { return path_ / name; }

  // In place, as some editors do.
  void Write(const std::string& name, const std::string& text) const {
    std::ofstream((path_ / name).string(), std::ios::binary) << text;
  }

  std::string Read(const std::string& name) const {
    return os::ReadFile(path_ / name).value_or("(absent)");
  }

 private:
  boost::filesystem::path path_ =
      boost::filesystem::temp_directory_path() / boost::filesystem::unique_path();
};

}  // namespace dowser::testing

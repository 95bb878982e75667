#pragma once

#include <string>

namespace dowser::scan {

struct SourceFile {
  std::string path;  // From the repository's root, with slashes.
  std::string text;
};

}  // namespace dowser::scan

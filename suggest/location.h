#pragma once

#include <cstddef>
#include <string>

namespace dowser {

struct Location {
  std::string file;        // Empty if it is in no file.
  int line = 0;            // 0 if it is at no line.
  std::string text;        // That line, without white space at either end.
  size_t indent = 0;       // The length of the white space before it.
  bool from_root = false;  // The path starts at the repository's root, not at the working folder.
};

}  // namespace dowser

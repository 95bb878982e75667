#include "persistence/files.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>

namespace dowser::persistence {

absl::StatusOr<std::string> ReadFile(const boost::filesystem::path& file) {
  const std::unique_ptr<FILE, int (*)(FILE*)> stream(std::fopen(file.c_str(), "rbe"), std::fclose);
  if (!stream) return absl::ErrnoToStatus(errno, file.string());
  std::string contents;
  std::array<char, 65536> block;
  while (const size_t size = std::fread(block.data(), 1, block.size(), stream.get())) {
    contents.append(block.data(), size);
  }
  if (std::ferror(stream.get()) != 0) return absl::ErrnoToStatus(errno, file.string());
  return contents;
}

}  // namespace dowser::persistence

#include "base/os/presence.h"

#include <fcntl.h>

#include <functional>

namespace dowser::os {
namespace {

struct flock LockOnByte(int type, int64_t byte) {
  struct flock lock = {};
  lock.l_type = type;
  lock.l_whence = SEEK_SET;
  lock.l_start = byte;
  lock.l_len = 1;
  return lock;
}

}  // namespace

std::optional<Presence> Presence::Announce(const boost::filesystem::path& file) {
  absl::StatusOr<Descriptor> folder =
      Descriptor::Open(file.has_parent_path() ? file.parent_path() : ".", O_RDONLY | O_DIRECTORY);
  const int64_t byte = std::hash<std::string>()(file.filename().string()) % INT32_MAX;
  // Unlike a plain record lock, this kind outlasts the closing of other descriptors of the folder.
  struct flock lock = LockOnByte(F_RDLCK, byte);
  if (!folder.ok() || fcntl(folder->number(), F_OFD_SETLK, &lock) != 0) return std::nullopt;
  return Presence(*std::move(folder), byte);
}

bool Presence::IsAlone() const {
  struct flock conflict = LockOnByte(F_WRLCK, byte_);
  return fcntl(folder_.number(), F_OFD_GETLK, &conflict) != 0 || conflict.l_type == F_UNLCK;
}

}  // namespace dowser::os

#pragma once

#include <sys/types.h>

namespace dowser::os {

// Tells a signal that was sent to our whole process group from one that was sent to us alone, which
// the system does not. It is a process in that group, which such a signal kills.
class GroupWitness {
 public:
  GroupWitness() { Start(); }
  GroupWitness(const GroupWitness&) = delete;
  GroupWitness& operator=(const GroupWitness&) = delete;
  ~GroupWitness() { Stop(); }

  // Since the last call.
  bool WasSignalled();

 private:
  void Start();
  void Stop();

  pid_t pid_ = 0;
  int socket_ = -1;
};

}  // namespace dowser::os

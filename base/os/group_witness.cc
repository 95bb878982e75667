#include "base/os/group_witness.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <string>

#include "base/os/open_files.h"

namespace dowser::os {

// It is `cat`, so that `pkill dowser` spares it, and so that it ends with us however we end.
void GroupWitness::Start() {
  std::array<int, 2> ends;
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) return;
  for (const int end : ends) CloseOnExec(end);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::string name = "cat";
  std::array<char*, 2> arguments = {name.data(), nullptr};
  std::array<char*, 1> no_variables = {nullptr};
  if (posix_spawn(&pid_, "/bin/cat", &files, nullptr, arguments.data(), no_variables.data()) != 0)
    pid_ = 0;
  posix_spawn_file_actions_destroy(&files);
  close(ends[1]);
  socket_ = ends[0];
}

void GroupWitness::Stop() {
  if (socket_ >= 0) close(socket_);
  if (pid_ > 0) waitpid(pid_, nullptr, 0);
  socket_ = -1;
  pid_ = 0;
}

// A process with a fatal signal pending echoes nothing more.
bool GroupWitness::WasSignalled() {
  if (pid_ == 0) return false;
  char byte = 0;
  send(socket_, &byte, 1, MSG_NOSIGNAL);
  ssize_t echoed = 0;
  do {
    echoed = read(socket_, &byte, 1);
  } while (echoed < 0 && errno == EINTR);
  if (echoed > 0) return false;
  Stop();
  Start();
  return true;
}

}  // namespace dowser::os

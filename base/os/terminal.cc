#include "base/os/terminal.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>

namespace dowser::os {

bool OutputIsTerminal() { return isatty(STDOUT_FILENO) == 1; }
bool ErrorIsTerminal() { return isatty(STDERR_FILENO) == 1; }

// O_NONBLOCK would also reach the processes that share stderr. A pipe that is not full has room for
// PIPE_BUF bytes.
size_t WriteToError(std::string_view text, absl::Duration patience) {
  const int timeout =
      static_cast<int>(std::min<int64_t>(absl::ToInt64Milliseconds(patience), INT_MAX));
  size_t done = 0;
  while (done < text.size()) {
    pollfd stream{.fd = STDERR_FILENO, .events = POLLOUT};
    const int ready = poll(&stream, 1, timeout);
    if (ready == 0) return done;
    const size_t part = std::min<size_t>(text.size() - done, PIPE_BUF);
    const ssize_t written = ready < 0 ? -1 : write(STDERR_FILENO, text.data() + done, part);
    if (written < 0 && errno != EINTR && errno != EAGAIN) return text.size();
    done += std::max<ssize_t>(written, 0);
  }
  return done;
}

}  // namespace dowser::os

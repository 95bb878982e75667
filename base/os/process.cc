#include "base/os/process.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <boost/dll/runtime_symbol_info.hpp>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <set>
#include <thread>

#include "absl/strings/str_format.h"
#include "base/messages.h"

#ifdef __linux__
#include <sys/prctl.h>
#endif

namespace dowser::os {
namespace {

constexpr std::array kForwardedSignals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
constexpr int kNotFound = 127;
constexpr int kNotRunnable = 126;
constexpr int kKilledBy = 128;
constexpr auto kGrace = std::chrono::seconds(2);

volatile sig_atomic_t signal_target = 0;
// Of the shell that became us, such as the reader in `2> >(tee log)`. They are not ours to end.
std::set<pid_t> inherited_children;

void Forward(int signal, siginfo_t* info, void*) {
  // The terminal's signals have no sender, and reach the child by themselves; a hang-up may not.
  const bool from_elsewhere = info->si_pid != 0 && info->si_pid != signal_target;
  const int saved = errno;
  if (signal_target > 0 && (from_elsewhere || signal == SIGHUP || getpid() == 1))
    kill(signal_target, signal);
  errno = saved;
}

[[noreturn]] void BecomeCommand(std::vector<std::string> command, const Environment& environment,
                                [[maybe_unused]] pid_t parent) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent) _exit(kKilledBy + SIGTERM);
#endif
  for (const auto& [name, value] : environment) {
    if (value) {
      setenv(name.c_str(), value->c_str(), /*overwrite=*/1);
    } else {
      unsetenv(name.c_str());
    }
  }
  Become(std::move(command));
}

// Orphans among our descendants become our children.
std::vector<pid_t> ChildrenInOurSession() {
  std::vector<pid_t> children;
  std::ifstream listing(absl::StrFormat("/proc/self/task/%d/children", getpid()));
  for (pid_t child = 0; listing >> child;) {
    if (getsid(child) == getsid(0) && !inherited_children.contains(child))
      children.push_back(child);
  }
  return children;
}

}  // namespace

std::string FirstSet(std::initializer_list<const char*> names, const std::string& otherwise) {
  for (const char* name : names) {
    const char* value = std::getenv(name);
    if (value != nullptr && *value != '\0') return value;
  }
  return otherwise;
}

boost::filesystem::path OwnProgram() { return boost::dll::program_location(); }

void Become(std::vector<std::string> command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  const int cause = errno;
  Say(absl::StrFormat("cannot run %s: %s", command[0], std::strerror(cause)));
  _exit(cause == ENOENT ? kNotFound : kNotRunnable);
}

void PrepareToServe() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

bool IsIgnored(int signal) {
  struct sigaction action {};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

absl::Status Child::Start(const std::vector<std::string>& command, const Environment& environment) {
#ifdef __linux__
  prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
  for (const pid_t child : ChildrenInOurSession()) inherited_children.insert(child);
  // Held back until there is a child to forward them to.
  sigset_t forwarded;
  sigset_t before;
  sigemptyset(&forwarded);
  for (const int signal : kForwardedSignals) sigaddset(&forwarded, signal);
  sigprocmask(SIG_BLOCK, &forwarded, &before);

  const pid_t parent = getpid();
  pid_ = fork();
  const int cause = errno;
  if (pid_ > 0) {
    signal_target = pid_;
    struct sigaction action {};
    action.sa_sigaction = Forward;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    for (const int signal : kForwardedSignals) sigaction(signal, &action, nullptr);
  }
  sigprocmask(SIG_SETMASK, &before, nullptr);
  if (pid_ == 0) BecomeCommand(command, environment, parent);
  return pid_ > 0 ? absl::OkStatus() : absl::ErrnoToStatus(cause, "cannot start " + command[0]);
}

std::optional<int> Child::Reap() {
  int status = 0;
  for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
    if (ended != pid_) continue;
    signal_target = 0;
    return WIFSIGNALED(status) ? kKilledBy + WTERMSIG(status) : WEXITSTATUS(status);
  }
  return std::nullopt;
}

void EndDescendants() {
  const auto start = std::chrono::steady_clock::now();
  std::set<pid_t> asked;
  for (auto now = start; now < start + 2 * kGrace; now = std::chrono::steady_clock::now()) {
    while (waitpid(-1, nullptr, WNOHANG) > 0) {
    }
    const std::vector<pid_t> children = ChildrenInOurSession();
    if (children.empty()) return;
    for (const pid_t child : children) {
      if (asked.insert(child).second) kill(child, SIGTERM);
      if (now > start + kGrace) kill(child, SIGKILL);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

}  // namespace dowser::os

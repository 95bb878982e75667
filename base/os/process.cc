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

constexpr std::array kRelayedSignals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
constexpr int kNotFound = 127;
constexpr int kNotRunnable = 126;
constexpr int kKilledBy = 128;
constexpr auto kGrace = std::chrono::seconds(2);

// Of the shell that became us, such as the reader in `2> >(tee log)`. They are not ours to end.
std::set<pid_t> inherited_children;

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

std::vector<int> Child::SignalsToRelay() {
  std::vector<int> signals(kRelayedSignals.begin(), kRelayedSignals.end());
  std::erase_if(signals, IsIgnored);
  return signals;
}

absl::Status Child::Start(const std::vector<std::string>& command, const Environment& environment) {
#ifdef __linux__
  prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
  for (const pid_t child : ChildrenInOurSession()) inherited_children.insert(child);
  witness_.emplace();
  // Held back until the child has shed our handlers.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  const pid_t parent = getpid();
  pid_ = fork();
  const int cause = errno;
  if (pid_ == 0) {
    for (const int signal : SignalsToRelay()) std::signal(signal, SIG_DFL);
  }
  sigprocmask(SIG_SETMASK, &before, nullptr);
  if (pid_ == 0) BecomeCommand(command, environment, parent);
  return pid_ > 0 ? absl::OkStatus() : absl::ErrnoToStatus(cause, "cannot start " + command[0]);
}

void Child::Relay(int signal) {
  signals_seen_.insert(signal);
  if (!witness_) return;
  const bool has_it = witness_->WasSignalled() && getpgid(pid_) == getpgrp();
  if (!has_it) kill(pid_, signal);
}

std::optional<Child::Ending> Child::Reap() {
  int status = 0;
  for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
    if (ended != pid_) continue;
    // We may hear of its end before we hear of a signal that was sent to both of us.
    const bool group_was_signalled = witness_->WasSignalled();
    witness_.reset();
    if (!WIFSIGNALED(status)) return Ending{WEXITSTATUS(status)};
    const int signal = WTERMSIG(status);
    const bool was_ours = group_was_signalled || signals_seen_.contains(signal);
    return Ending{kKilledBy + signal, was_ours ? signal : 0};
  }
  return std::nullopt;
}

void DieOf(int signal) {
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(signal, SIG_DFL);
  raise(signal);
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

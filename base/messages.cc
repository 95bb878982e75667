#include "base/messages.h"

#include <string>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/limits.h"
#include "base/os/terminal.h"
#include "base/text.h"
#include "base/views.h"

namespace dowser {
namespace {

constexpr absl::Duration kLastPatience = absl::Seconds(2);

absl::Duration stderr_patience = absl::InfiniteDuration();
std::string backlog;
int64_t messages_dropped = 0;

}  // namespace

void Say(std::string_view message) {
  if (backlog.size() < limits::kUnsaidBytes) {
    absl::StrAppendFormat(&backlog, "dowser: %s\n", message);
  } else {
    ++messages_dropped;
  }
  FlushMessages();
}

bool FlushMessages() {
  backlog.erase(0, os::WriteToError(backlog, stderr_patience));
  if (backlog.empty() && messages_dropped > 0) {
    Say(Counted(std::exchange(messages_dropped, 0), "message was", "messages were") +
        " lost while nothing read them");
  }
  return backlog.empty();
}

NonBlockingMessages::NonBlockingMessages() { stderr_patience = absl::ZeroDuration(); }

NonBlockingMessages::~NonBlockingMessages() {
  stderr_patience = kLastPatience;
  FlushMessages();
}

void SayError(const absl::Status& error) {
  const auto printable = [](std::string* out, absl::string_view line) {
    *out += Printable(View(line));
  };
  Say(absl::StrJoin(absl::StrSplit(error.message(), '\n'), "\n", printable));
}

}  // namespace dowser

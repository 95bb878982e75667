#include "cli/messages.h"

#include <cstdio>
#include <string>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "suggest/text.h"
#include "suggest/views.h"

namespace dowser::cli {

void Say(std::string_view message) {
  const std::string line = absl::StrFormat("dowser: %s\n", message);
  std::fwrite(line.data(), 1, line.size(), stderr);
}

int Fail(const absl::Status& error) {
  const auto printable = [](std::string* out, absl::string_view line) {
    *out += Printable(View(line));
  };
  Say(absl::StrJoin(absl::StrSplit(error.message(), '\n'), "\n", printable));
  return kExitBadInput;
}

}  // namespace dowser::cli

#include "base/messages.h"

#include <cstdio>
#include <string>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/text.h"
#include "base/views.h"

namespace dowser {

void Say(std::string_view message) {
  const std::string line = absl::StrFormat("dowser: %s\n", message);
  std::fwrite(line.data(), 1, line.size(), stderr);
}

void SayError(const absl::Status& error) {
  const auto printable = [](std::string* out, absl::string_view line) {
    *out += Printable(View(line));
  };
  Say(absl::StrJoin(absl::StrSplit(error.message(), '\n'), "\n", printable));
}

}  // namespace dowser

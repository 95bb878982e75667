#include "cli/messages.h"

#include <cstdio>
#include <string>

#include "absl/strings/str_format.h"
#include "suggest/views.h"

namespace dowser::cli {

void Say(std::string_view message) {
  const std::string line = absl::StrFormat("dowser: %s\n", message);
  std::fwrite(line.data(), 1, line.size(), stderr);
}

int Fail(const absl::Status& error) {
  Say(View(error.message()));
  return kExitBadInput;
}

}  // namespace dowser::cli

// A static program cannot call getaddrinfo safely: that loads the machine's name modules, which
// belong to another glibc.

#include "base/os/host_names.h"

#include "absl/strings/str_split.h"
#include "base/os/helpers.h"
#include "base/text.h"

namespace dowser::os {

std::set<std::string> LookUpHost(const std::string& name) {
  if (name.starts_with('-')) return {};
  const std::string listing = OutputOfCommand("getent ahosts " + ShellWord(name));
  std::set<std::string> addresses;
  for (const absl::string_view line : absl::StrSplit(listing, '\n', absl::SkipEmpty()))
    addresses.emplace(line.substr(0, line.find_first_of(" \t")));
  return addresses;
}

}  // namespace dowser::os

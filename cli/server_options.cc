#include "cli/server_options.h"

#include "absl/strings/str_format.h"

namespace dowser::cli {

std::string Address::ForClients() const {
  const std::string name = host == "0.0.0.0" ? "127.0.0.1" : host == "::" ? "::1" : host;
  const bool ipv6 = name.find(':') != std::string::npos;
  return absl::StrFormat("%s:%d", ipv6 ? "[" + name + "]" : name, port);
}

}  // namespace dowser::cli

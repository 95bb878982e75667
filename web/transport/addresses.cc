#include "web/transport/addresses.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "base/os/host_names.h"

namespace dowser::web {

absl::StatusOr<std::vector<boost::asio::ip::address>> AddressesOf(const std::string& host) {
  namespace ip = boost::asio::ip;
  if (host == "localhost")
    return std::vector<ip::address>{ip::address_v4::loopback(), ip::address_v6::loopback()};
  std::vector<ip::address> addresses;
  const auto add = [&addresses](const std::string& text) {
    boost::system::error_code error;
    if (const ip::address address = ip::make_address(text, error); !error)
      addresses.push_back(address);
  };
  add(host);
  if (addresses.empty()) std::ranges::for_each(os::LookUpHost(host), add);
  if (addresses.empty())
    return absl::InvalidArgumentError(absl::StrFormat("cannot find host %s", host));
  std::sort(addresses.begin(), addresses.end());
  return addresses;
}

}  // namespace dowser::web

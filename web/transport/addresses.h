#pragma once

#include <boost/asio/ip/address.hpp>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace dowser::web {

// Of a host that is given by its name or address. There is at least one, and IPv4's come first.
absl::StatusOr<std::vector<boost::asio::ip::address>> AddressesOf(const std::string& host);

}  // namespace dowser::web

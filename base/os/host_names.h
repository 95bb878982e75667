#pragma once

#include <set>
#include <string>

namespace dowser::os {

// The IP addresses that the machine's name service has for a host, as text; none if it does not
// know the host. It has one form in linux/ and one in posix/.
std::set<std::string> LookUpHost(const std::string& name);

}  // namespace dowser::os

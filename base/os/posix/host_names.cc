#include "base/os/host_names.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

namespace dowser::os {

std::set<std::string> LookUpHost(const std::string& name) {
  boost::asio::io_context context;
  boost::system::error_code unknown;
  std::set<std::string> addresses;
  for (const auto& entry : boost::asio::ip::tcp::resolver(context).resolve(name, "0", unknown))
    addresses.insert(entry.endpoint().address().to_string());
  return addresses;
}

}  // namespace dowser::os

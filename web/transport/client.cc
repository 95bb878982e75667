#include "web/transport/client.h"

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "base/views.h"
#include "web/transport/addresses.h"

namespace dowser::web {

absl::StatusOr<HttpResponse> PostJson(std::string_view url, std::string_view path,
                                      std::string body) try {
  namespace beast_http = boost::beast::http;
  const std::string authority(absl::StripSuffix(absl::StripPrefix(Absl(url), "http://"), "/"));
  const size_t colon = authority.rfind(':');
  const std::string host(
      absl::StripSuffix(absl::StripPrefix(authority.substr(0, colon), "["), "]"));

  const std::optional<uint16_t> port = ParsePort(authority.substr(colon + 1));
  if (!port) return absl::InvalidArgumentError(absl::StrFormat("%s names no port", url));
  ASSIGN_OR_RETURN(const auto addresses, AddressesOf(host));
  std::vector<boost::asio::ip::tcp::endpoint> endpoints;
  endpoints.reserve(addresses.size());
  for (const auto& address : addresses) endpoints.emplace_back(address, *port);

  boost::asio::io_context context;
  boost::asio::ip::tcp::socket socket(context);
  boost::asio::connect(socket, endpoints);
  beast_http::request<beast_http::string_body> request(beast_http::verb::post, path, 11,
                                                       std::move(body));
  request.set(beast_http::field::host, authority);
  request.set(beast_http::field::content_type, "application/json");
  request.prepare_payload();
  beast_http::write(socket, request);

  boost::beast::flat_buffer buffer;
  beast_http::response<beast_http::string_body> response;
  beast_http::read(socket, buffer, response);
  return HttpResponse{.status = static_cast<int>(response.result_int()),
                      .body = std::move(response.body())};
} catch (const boost::system::system_error& error) {
  return absl::UnavailableError(
      absl::StrFormat("cannot reach %s: %s", url, error.code().message()));
}

}  // namespace dowser::web

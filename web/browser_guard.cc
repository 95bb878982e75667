#include "web/browser_guard.h"

#include <algorithm>
#include <boost/asio/ip/address.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "base/text.h"
#include "base/views.h"

namespace dowser::web {
namespace {

// The name in "name:port" or "[address]:port", in lower case.
std::string HostName(std::string_view authority) {
  const bool bracketed = authority.starts_with('[');
  if (bracketed) authority.remove_prefix(1);
  return absl::AsciiStrToLower(Absl(authority.substr(0, authority.find(bracketed ? ']' : ':'))));
}

bool IsAddress(const std::string& name) {
  boost::system::error_code error;
  boost::asio::ip::make_address(name, error);
  return !error;
}

bool IsThisMachine(const std::string& name) {
  return name == "localhost" || name.ends_with(".localhost") || name == "::1" ||
         (name.starts_with("127.") && IsAddress(name));
}

bool IsListed(const std::vector<std::string>& allowed, std::string_view name) {
  return std::any_of(allowed.begin(), allowed.end(), [name](const std::string& entry) {
    return entry == "*" || absl::EqualsIgnoreCase(entry, Absl(name));
  });
}

// A site can point its own name at this machine, but it cannot be an address.
bool IsAllowedHost(const BrowserPolicy& policy, std::string_view host) {
  // Parsing the usual address would be a sixth of a small call's work.
  if (host.starts_with("127.0.0.1:")) return true;
  const std::string name = HostName(host);
  return name.empty() || IsThisMachine(name) || IsAddress(name) || IsListed(policy.hosts, name);
}

bool IsAllowedOrigin(const BrowserPolicy& policy, const HttpRequest& request,
                     std::string_view origin) {
  if (IsListed(policy.origins, origin)) return true;
  constexpr std::string_view kAfterScheme = "://";
  const size_t scheme_end = origin.find(kAfterScheme);
  if (scheme_end == std::string_view::npos) return false;
  const std::string_view authority = origin.substr(scheme_end + kAfterScheme.size());
  const std::string_view host = request.Header("Host");
  if (authority == host) return IsAllowedHost(policy, host);  // One of Dowser's own pages.
  // Other local pages are apps under development, which need the data APIs alone.
  const bool data_api = request.path == "/" || request.path.starts_with("/v1/");
  return data_api && IsThisMachine(HostName(authority));
}

}  // namespace

std::optional<HttpResponse> Intercept(const BrowserPolicy& policy, const HttpRequest& request) {
  const std::string_view origin = request.Header("Origin");
  if (!origin.empty() && !IsAllowedOrigin(policy, request, origin)) {
    return TextResponse(
        403, absl::StrFormat("Dowser refuses pages from %s. To allow them, give --allow-origin.",
                             Printable(origin)));
  }
  // Browsers name the origin of every request but a GET or HEAD from the same site.
  if ((request.method == "GET" || request.method == "HEAD") && request.path != "/" &&
      !IsAllowedHost(policy, request.Header("Host"))) {
    return TextResponse(
        403, absl::StrFormat("Dowser is not known as %s. To allow that name, give --allow-host.",
                             Printable(HostName(request.Header("Host")))));
  }
  if (request.method != "OPTIONS" || origin.empty()) return std::nullopt;

  HttpResponse preflight;
  AllowOrigin(origin, preflight);
  preflight.AddHeader("Access-Control-Allow-Methods", "GET, POST, PUT, DELETE");
  if (const std::string_view headers = request.Header("Access-Control-Request-Headers");
      !headers.empty()) {
    preflight.AddHeader("Access-Control-Allow-Headers", headers);
  }
  preflight.AddHeader("Access-Control-Max-Age", "600");
  return preflight;
}

void AllowOrigin(std::string_view origin, HttpResponse& response) {
  response.AddHeader("Access-Control-Allow-Origin", origin);
  response.AddHeader("Access-Control-Expose-Headers", "*");
  response.AddHeader("Vary", "Origin");
}

}  // namespace dowser::web

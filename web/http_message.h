#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace dowser::web {

// A whole request. The views last as long as the request does.
struct HttpRequest {
  std::string_view method;
  std::string_view path;   // Still percent-encoded.
  std::string_view query;  // What follows the "?".
  std::vector<std::pair<std::string_view, std::string_view>> headers;
  std::string body;  // A handler may parse it in place.

  // Empty if absent.
  std::string_view Header(std::string_view name) const;
};

struct HttpResponse {
  int status = 200;
  std::string_view content_type = "text/plain; charset=utf-8";  // A constant.
  std::string extra_headers;
  std::string body;

  // REQUIRES: neither holds a line break.
  void AddHeader(std::string_view name, std::string_view value) {
    extra_headers.append(name).append(": ").append(value).append("\r\n");
  }
};

}  // namespace dowser::web

#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "emulator/pending.h"

namespace dowser::web {

// A whole request. The views last as long as the request does.
struct HttpRequest {
  std::string_view method;
  std::string_view path;   // Still percent-encoded.
  std::string_view query;  // What follows the "?".
  std::vector<std::pair<std::string_view, std::string_view>> headers;
  std::string body;  // A handler may parse it in place.
  int refusal = 0;   // If a part was past a limit and so dropped: the HTTP status for that.
  bool http2 = false;

  void SetTarget(std::string_view target);

  // Empty if absent.
  std::string_view Header(std::string_view name) const;
};

struct HttpResponse {
  int status = 200;
  std::string_view content_type = "text/plain; charset=utf-8";  // A constant.
  std::string extra_headers;  // Lines of "Name: value", each ending in CRLF.
  std::string body;
  std::string trailers;  // Likewise; sent over HTTP/2 only.
  bool closes = false;   // Whether an HTTP/1.1 connection ends with it.

  // REQUIRES: neither holds a line break.
  void AddHeader(std::string_view name, std::string_view value) {
    extra_headers.append(name).append(": ").append(value).append("\r\n");
  }
};

HttpResponse TextResponse(int status, std::string text);

// For a request past a limit: `status` is 413, 429 or 431.
HttpResponse Refusal(int status);

using Respond = std::function<void(HttpResponse)>;

// Calls `respond` once: at once, or else later, when `request` may be gone.
using Handler = std::function<Pending(HttpRequest& request, Respond respond)>;

// What a port serves.
struct Site {
  Handler handle;
  // Whether a request is answered whatever its body, which a streaming client would never end.
  bool (*ignores_body)(const HttpRequest& request);
};

}  // namespace dowser::web

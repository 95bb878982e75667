#pragma once

// Keeps pages of other sites, in a browser on the same machine, from reading or changing anything.

#include <optional>
#include <string>
#include <vector>

#include "web/http_message.h"

namespace dowser::web {

struct BrowserPolicy {
  std::vector<std::string> origins;  // Allowed besides this machine's; "*" is all.
  std::vector<std::string> hosts;    // Likewise, as names by which a GET may reach the server.
};

// A refusal, or the answer to a CORS preflight; none if the request is to be served.
std::optional<HttpResponse> Intercept(const BrowserPolicy& policy, const HttpRequest& request);

// Lets the page at `origin` read the response. REQUIRES: its request was not intercepted.
void AllowOrigin(std::string_view origin, HttpResponse& response);

}  // namespace dowser::web

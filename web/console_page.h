#pragma once

// The console's files. What it shows comes from the two APIs and the control API.

#include <optional>
#include <string>
#include <string_view>

#include "web/http_message.h"

namespace dowser::web {

// Nothing if the request is not for one of them.
std::optional<HttpResponse> ServeConsolePage(const HttpRequest& request);

// With the headers that keep a browser from storing it, or from taking it for anything else.
HttpResponse GuardedResponse(std::string_view content_type, std::string body);

}  // namespace dowser::web

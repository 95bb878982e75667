#pragma once

#include "web/controls.h"
#include "web/http_message.h"

namespace dowser::web {

// The health check, the endpoints of Google's emulator, and /_dowser/api/. Anything else is 404.
HttpResponse ServeControls(Controls& controls, const HttpRequest& request);

}  // namespace dowser::web

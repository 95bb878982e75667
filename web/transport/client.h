#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "web/http_message.h"

namespace dowser::web {

// Posts JSON to a server at "http://HOST:PORT" and waits for its answer.
absl::StatusOr<HttpResponse> PostJson(std::string_view url, std::string_view path,
                                      std::string body);

}  // namespace dowser::web

#include "web/http_message.h"

#include "absl/strings/match.h"
#include "suggest/views.h"

namespace dowser::web {

std::string_view HttpRequest::Header(std::string_view name) const {
  for (const auto& [field, value] : headers) {
    if (absl::EqualsIgnoreCase(Absl(field), Absl(name))) return value;
  }
  return {};
}

}  // namespace dowser::web

#include "web/http_message.h"

#include "absl/strings/match.h"
#include "suggest/views.h"

namespace dowser::web {

void HttpRequest::SetTarget(std::string_view target) {
  const size_t mark = target.find('?');
  path = target.substr(0, mark);
  query = mark == std::string_view::npos ? std::string_view() : target.substr(mark + 1);
}

std::string_view HttpRequest::Header(std::string_view name) const {
  for (const auto& [field, value] : headers) {
    if (absl::EqualsIgnoreCase(Absl(field), Absl(name))) return value;
  }
  return {};
}

HttpResponse TextResponse(int status, std::string text) {
  return {.status = status, .body = std::move(text.append("\n"))};
}

}  // namespace dowser::web

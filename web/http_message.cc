#include "web/http_message.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "base/views.h"

namespace dowser::web {

void HttpRequest::SetTarget(std::string_view target) {
  // The form that is sent to a proxy.
  if (constexpr std::string_view kScheme = "http://"; target.starts_with(kScheme)) {
    target.remove_prefix(std::min(target.find_first_of("/?", kScheme.size()), target.size()));
  }
  const size_t mark = target.find('?');
  path = target.substr(0, mark);
  query = mark == std::string_view::npos ? std::string_view() : target.substr(mark + 1);
}

std::string_view HttpRequest::Header(std::string_view name) const {
  for (const auto& [field, value] : headers) {
    if (field.size() == name.size() && absl::EqualsIgnoreCase(Absl(field), Absl(name)))
      return value;
  }
  return {};
}

HttpResponse TextResponse(int status, std::string text) {
  return {.status = status, .body = std::move(text.append("\n"))};
}

HttpResponse Refusal(int status) {
  if (status == 429) return TextResponse(status, "Too many large requests are arriving at once.");
  return TextResponse(status, status == 413 ? "The request's body is too large."
                                            : "The request's headers are too large.");
}

}  // namespace dowser::web

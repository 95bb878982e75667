#include "web/console_page.h"

#include <utility>

#include "web/console_assets.h"

namespace dowser::web {
namespace {

constexpr std::string_view kConsoleRoot = "/_dowser/";

// Trusted Types make the browser refuse any text that a script would have parsed as markup.
constexpr std::string_view kGuardHeaders =
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Referrer-Policy: no-referrer\r\n"
    "Cache-Control: no-store\r\n";

struct Asset {
  std::string_view name;
  std::string_view content_type;
  const std::string_view* content;
};

constexpr Asset kAssets[] = {
    {"", "text/html; charset=utf-8", &assets::kPage},
    {"console.js", "text/javascript; charset=utf-8", &assets::kScript},
    {"console.css", "text/css; charset=utf-8", &assets::kStyle},
    {"icon.svg", "image/svg+xml", &assets::kIcon},
};

bool LeadsToConsole(const HttpRequest& request) {
  return request.path == "/_dowser" ||
         (request.path == "/" && request.Header("Accept").starts_with("text/html") &&
          // Java's HttpURLConnection also asks for HTML first, and its health checks want "Ok".
          request.Header("User-Agent").starts_with("Mozilla/"));
}

}  // namespace

HttpResponse GuardedResponse(std::string_view content_type, std::string body) {
  return {.content_type = content_type,
          .extra_headers = std::string(kGuardHeaders),
          .body = std::move(body)};
}

std::optional<HttpResponse> ServeConsolePage(const HttpRequest& request) {
  if (request.method != "GET" && request.method != "HEAD") return std::nullopt;
  if (LeadsToConsole(request)) {
    HttpResponse redirect = TextResponse(302, "Ok");
    redirect.AddHeader("Location", kConsoleRoot);
    return redirect;
  }
  if (!request.path.starts_with(kConsoleRoot)) return std::nullopt;
  const std::string_view name = request.path.substr(kConsoleRoot.size());
  for (const Asset& asset : kAssets) {
    if (name == asset.name) return GuardedResponse(asset.content_type, std::string(*asset.content));
  }
  return std::nullopt;
}

}  // namespace dowser::web

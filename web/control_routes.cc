#include "web/control_routes.h"

#include <utility>

#include "web/datastore_routes.h"

namespace dowser::web {
namespace {

HttpResponse JsonResponse(absl::StatusOr<std::string> json) {
  if (!json.ok()) return JsonError(json.status());
  return {.content_type = "application/json; charset=utf-8", .body = *std::move(json)};
}

HttpResponse Health(Controls&) { return TextResponse(200, "Ok"); }

HttpResponse Reset(Controls& controls) {
  const absl::Status outcome = controls.Reset();
  return outcome.ok() ? TextResponse(200, "Resetting...")
                      : TextResponse(409, SendableMessage(outcome));
}

HttpResponse Shutdown(Controls& controls) {
  controls.Shutdown();
  return TextResponse(200, "Shutting down...");
}

HttpResponse Report(Controls& controls) { return JsonResponse(controls.Report()); }
HttpResponse Shapes(Controls& controls) { return JsonResponse(controls.Shapes()); }

struct ControlRoute {
  std::string_view method;
  std::string_view path;
  HttpResponse (*serve)(Controls&);
};

constexpr ControlRoute kControlRoutes[] = {
    {"GET", "/", Health},
    {"POST", "/reset", Reset},
    {"POST", "/shutdown", Shutdown},
    {"GET", "/_dowser/api/report", Report},
    {"GET", "/_dowser/api/shapes", Shapes},
};

}  // namespace

HttpResponse ServeControls(Controls& controls, const HttpRequest& request) {
  const std::string_view method = request.method == "HEAD" ? "GET" : request.method;
  std::string allowed;
  for (const ControlRoute& route : kControlRoutes) {
    if (route.path != request.path) continue;
    if (route.method == method) return route.serve(controls);
    allowed.append(allowed.empty() ? "" : ", ").append(route.method);
  }
  if (allowed.empty()) return TextResponse(404, "Not Found");
  HttpResponse response = TextResponse(405, "Method Not Allowed");
  response.AddHeader("Allow", allowed);
  return response;
}

}  // namespace dowser::web

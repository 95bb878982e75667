#include "web/router.h"

#include <optional>
#include <string>

#include "web/codecs.h"
#include "web/control_routes.h"
#include "web/datastore_routes.h"
#include "web/dynamodb_route.h"

namespace dowser::web {
namespace {

// Leaves the request's body plain, or says why it cannot be had.
std::optional<HttpResponse> RefuseBody(HttpRequest& request) {
  if (request.refusal != 0)
    return TextResponse(request.refusal, "The request's body is too large.");
  const std::string_view encoding = request.Header("Content-Encoding");
  if (encoding.empty() || encoding == "identity") return std::nullopt;
  absl::StatusOr<std::string> plain = Decompress(encoding, request.body);
  if (!plain.ok()) {
    const int status = absl::IsUnimplemented(plain.status())       ? 415
                       : absl::IsResourceExhausted(plain.status()) ? 413
                                                                   : 400;
    return TextResponse(status, SendableMessage(plain.status()));
  }
  request.body = *std::move(plain);
  return std::nullopt;
}

}  // namespace

Pending Router::Handle(HttpRequest& request, Respond respond) {
  if (std::optional<HttpResponse> intercepted = Intercept(browsers_, request)) {
    respond(*std::move(intercepted));
    return nullptr;
  }
  const std::string_view origin = request.Header("Origin");
  if (origin.empty()) return Route(request, std::move(respond));
  return Route(request,
               [origin = std::string(origin), respond = std::move(respond)](HttpResponse response) {
                 AllowOrigin(origin, response);
                 respond(std::move(response));
               });
}

Pending Router::Route(HttpRequest& request, Respond respond) {
  const bool post = request.method == "POST";
  if (post && request.Header("Content-Type").starts_with("application/grpc")) {
    return ServeGrpc(datastore_, request, std::move(respond));
  }
  // Old clients put the "/datastore" of DATASTORE_EMULATOR_HOST_PATH first.
  constexpr std::string_view kOldRoot = "/datastore/";
  if (request.path.starts_with(kOldRoot)) request.path.remove_prefix(kOldRoot.size() - 1);

  if (std::optional<HttpResponse> refusal = RefuseBody(request)) {
    respond(*std::move(refusal));
  } else if (request.path.starts_with("/v1/") || request.path.starts_with("/v1beta3/")) {
    return ServeDatastoreRest(datastore_, request, std::move(respond));
  } else if (post && !request.Header("X-Amz-Target").empty()) {
    HttpResponse response;
    ServeDynamoDb(dynamodb_, request, response);
    respond(std::move(response));
  } else {
    respond(ServeControls(controls_, request));
  }
  return nullptr;
}

}  // namespace dowser::web

#include "web/dynamodb_route.h"

#include <zlib.h>

#include <array>
#include <charconv>
#include <cstdint>
#include <optional>

namespace dowser::web {
namespace {

// Removes and returns what precedes the next slash.
std::string_view TakeScopePart(std::string_view& scope) {
  const std::string_view part = scope.substr(0, scope.find('/'));
  scope.remove_prefix(std::min(part.size() + 1, scope.size()));
  return part;
}

// Reads "... Credential=KEY/DATE/REGION/dynamodb/aws4_request, ...".
dynamodb::Caller CallerOf(std::string_view authorization, std::string_view host, bool observed) {
  constexpr std::string_view kCredential = "Credential=";
  const size_t at = authorization.find(kCredential);
  if (at == std::string_view::npos) return {.host = host, .observed = observed};
  std::string_view scope = authorization.substr(at + kCredential.size());
  const std::string_view access_key = TakeScopePart(scope);
  TakeScopePart(scope);
  return {
      .access_key = access_key, .region = TakeScopePart(scope), .host = host, .observed = observed};
}

// Adds a header whose value is `number` in decimal, padded with zeros to `width`.
void AddNumberHeader(std::string_view name, uint64_t number, size_t width, HttpResponse& response) {
  constexpr size_t kRoom = 64;
  std::array<char, 2 * kRoom> text;
  text.fill('0');
  const char* end = std::to_chars(&text[kRoom], text.data() + text.size(), number).ptr;
  response.AddHeader(name, {std::min<const char*>(&text[kRoom], end - width), end});
}

// None if the request must wait.
std::optional<HttpResponse> Attempt(dynamodb::Service& service, std::string_view target,
                                    const dynamodb::Caller& caller, std::string& body,
                                    dynamodb::Attempts& attempts) {
  HttpResponse response{.content_type = "application/x-amz-json-1.0"};
  response.status = service.Handle(target, caller, body, response.body, attempts);
  if (response.status == dynamodb::Service::kMustWait) return std::nullopt;
  constexpr size_t kRequestIdLength = 52;
  AddNumberHeader("x-amzn-RequestId", service.request_count(), kRequestIdLength, response);
  const auto* bytes = reinterpret_cast<const Bytef*>(response.body.data());
  AddNumberHeader("x-amz-crc32", crc32_z(0, bytes, response.body.size()), 1, response);
  return response;
}

struct WaitingRequest {
  std::string target;
  std::string authorization;
  std::string host;
  bool observed;
  std::string body;
  dynamodb::Attempts attempts;
  Respond respond;
};

void RetryLater(dynamodb::Service& service, const std::weak_ptr<WaitingRequest>& wanted) {
  service.background().AfterEarlierWork([&service, wanted] {
    const std::shared_ptr<WaitingRequest> request = wanted.lock();
    if (!request) return;
    const dynamodb::Caller caller =
        CallerOf(request->authorization, request->host, request->observed);
    std::optional<HttpResponse> response =
        Attempt(service, request->target, caller, request->body, request->attempts);
    response ? request->respond(*std::move(response)) : RetryLater(service, wanted);
  });
}

}  // namespace

Pending ServeDynamoDb(dynamodb::Service& service, HttpRequest& request, Respond respond) {
  const std::string_view target = request.Header("X-Amz-Target");
  const std::string_view authorization = request.Header("Authorization");
  const dynamodb::Caller caller =
      CallerOf(authorization, request.Header("Host"), request.observed());
  dynamodb::Attempts attempts;
  if (std::optional<HttpResponse> response =
          Attempt(service, target, caller, request.body, attempts)) {
    respond(*std::move(response));
    return nullptr;
  }
  const auto waiting = std::make_shared<WaitingRequest>(
      WaitingRequest{std::string(target), std::string(authorization), std::string(caller.host),
                     caller.observed, std::move(request.body), attempts, std::move(respond)});
  RetryLater(service, waiting);
  return waiting;
}

}  // namespace dowser::web

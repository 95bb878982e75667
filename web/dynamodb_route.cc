#include "web/dynamodb_route.h"

#include <zlib.h>

#include <array>
#include <charconv>
#include <cstdint>

namespace dowser::web {
namespace {

// Removes and returns what precedes the next slash.
std::string_view TakeScopePart(std::string_view& scope) {
  const std::string_view part = scope.substr(0, scope.find('/'));
  scope.remove_prefix(std::min(part.size() + 1, scope.size()));
  return part;
}

// Reads "... Credential=KEY/DATE/REGION/dynamodb/aws4_request, ...".
dynamodb::Caller CallerOf(std::string_view authorization) {
  constexpr std::string_view kCredential = "Credential=";
  const size_t at = authorization.find(kCredential);
  if (at == std::string_view::npos) return {};
  std::string_view scope = authorization.substr(at + kCredential.size());
  const std::string_view access_key = TakeScopePart(scope);
  TakeScopePart(scope);
  return {.access_key = access_key, .region = TakeScopePart(scope)};
}

// Adds a header whose value is `number` in decimal, padded with zeros to `width`.
void AddNumberHeader(std::string_view name, uint64_t number, size_t width, HttpResponse& response) {
  constexpr size_t kRoom = 64;
  std::array<char, 2 * kRoom> text;
  text.fill('0');
  const char* end = std::to_chars(&text[kRoom], text.data() + text.size(), number).ptr;
  response.AddHeader(name, {std::min<const char*>(&text[kRoom], end - width), end});
}

}  // namespace

void ServeDynamoDb(dynamodb::Service& service, HttpRequest& request, HttpResponse& response) {
  dynamodb::Caller caller = CallerOf(request.Header("Authorization"));
  caller.host = request.Header("Host");
  caller.observed = request.observed();
  response.status =
      service.Handle(request.Header("X-Amz-Target"), caller, request.body, response.body);
  response.content_type = "application/x-amz-json-1.0";
  constexpr size_t kRequestIdLength = 52;
  AddNumberHeader("x-amzn-RequestId", service.request_count(), kRequestIdLength, response);
  const auto* bytes = reinterpret_cast<const Bytef*>(response.body.data());
  AddNumberHeader("x-amz-crc32", crc32_z(0, bytes, response.body.size()), 1, response);
}

}  // namespace dowser::web

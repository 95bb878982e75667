#include "web/dynamodb_route.h"

#include <zlib.h>

#include <array>
#include <charconv>
#include <cstdint>

namespace dowser::web {
namespace {

// Adds a header whose value is `number` in decimal, padded with zeros to `width`.
void AddNumberHeader(std::string_view name, uint64_t number, size_t width, HttpResponse& response) {
  constexpr size_t kRoom = 64;
  std::array<char, 2 * kRoom> text;
  text.fill('0');
  const char* end = std::to_chars(&text[kRoom], text.data() + text.size(), number).ptr;
  response.AddHeader(name, {std::min<const char*>(&text[kRoom], end - width), end});
}

HttpResponse DynamoDbResponse(dynamodb::Service::Answer answer, uint64_t request_number) {
  HttpResponse response{.status = answer.status,
                        .content_type = "application/x-amz-json-1.0",
                        .body = std::move(answer.body)};
  constexpr size_t kRequestIdLength = 52;
  AddNumberHeader("x-amzn-RequestId", request_number, kRequestIdLength, response);
  const auto* bytes = reinterpret_cast<const Bytef*>(response.body.data());
  AddNumberHeader("x-amz-crc32", crc32_z(0, bytes, response.body.size()), 1, response);
  return response;
}

}  // namespace

Pending ServeDynamoDb(dynamodb::Service& service, const Caller& caller, HttpRequest& request,
                      Respond respond) {
  return service.Handle(caller, request.Header("X-Amz-Target"), request.body,
                        [number = service.request_count() + 1,
                         respond = std::move(respond)](dynamodb::Service::Answer answer) {
                          respond(DynamoDbResponse(std::move(answer), number));
                        });
}

}  // namespace dowser::web

#include <boost/endian/conversion.hpp>
#include <chrono>
#include <optional>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "base/views.h"
#include "emulator/datastore/errors.h"
#include "emulator/datastore/limits.h"
#include "web/appengine_route.h"
#include "web/codecs.h"
#include "web/datastore_routes.h"

// See https://github.com/grpc/grpc/blob/master/doc/PROTOCOL-HTTP2.md.

namespace dowser::web {
namespace {

constexpr size_t kPrefixBytes = 5;  // Whether it is compressed, then its length.
constexpr std::string_view kGrpcType = "application/grpc";
constexpr std::string_view kHealthCheck = "/grpc.health.v1.Health/Check";
constexpr std::string_view kServing = "\x08\x01";

HttpResponse GrpcResponse(const datastore::Service::Answer& answer) {
  HttpResponse response{.content_type = kGrpcType};
  if (answer.ok()) {
    response.body.reserve(kPrefixBytes + answer->size());
    response.body.resize(kPrefixBytes);
    boost::endian::store_big_u32(reinterpret_cast<unsigned char*>(&response.body[1]),
                                 answer->size());
    response.body.append(*answer);
    response.trailers = "grpc-status: 0\r\n";
    return response;
  }
  response.AddHeader("grpc-accept-encoding", "identity,deflate,gzip");
  response.trailers =
      absl::StrFormat("grpc-status: %d\r\ngrpc-message: ", answer.status().raw_code());
  const std::string message = SendableMessage(answer.status());
  for (const char& c : message) {
    // A header's value may not end in a space.
    const bool plain = c > ' ' ? c <= '~' && c != '%' : c == ' ' && &c != &message.back();
    response.trailers +=
        plain ? std::string(1, c) : absl::StrFormat("%%%02X", static_cast<unsigned char>(c));
  }
  response.trailers += "\r\n";
  return response;
}

// The request's one message. May replace the request's body.
absl::StatusOr<std::string_view> Unframe(HttpRequest& request) {
  if (request.refusal == 413)
    return datastore::errors::kRequestTooLarge(datastore::limits::kRequestBytes);
  if (request.refusal != 0) return absl::ResourceExhaustedError(Refusal(request.refusal).body);
  std::string_view body = request.body;
  if (body.size() < kPrefixBytes ||
      boost::endian::load_big_u32(reinterpret_cast<const unsigned char*>(&body[1])) !=
          body.size() - kPrefixBytes) {
    return absl::InternalError("A unary call takes exactly one whole message.");
  }
  if (body[0] == 0) return body.substr(kPrefixBytes);
  const std::string_view encoding = request.Header("grpc-encoding");
  if (encoding.empty() || encoding == "identity")
    return absl::InternalError("The message is compressed, but has no grpc-encoding.");
  absl::StatusOr<std::string> plain = Decompress(encoding, body.substr(kPrefixBytes));
  if (absl::IsInvalidArgument(plain.status())) return absl::InternalError(plain.status().message());
  ASSIGN_OR_RETURN(request.body, std::move(plain));
  return request.body;
}

// None if it is absent, malformed or longer than any wait.
std::optional<std::chrono::nanoseconds> TimeoutOf(std::string_view header) {
  constexpr std::string_view kUnits = "numSMH";
  constexpr double kNanoseconds[] = {1, 1e3, 1e6, 1e9, 60e9, 3600e9};
  constexpr double kLongest = 1e17;
  const size_t unit = header.empty() ? std::string_view::npos : kUnits.find(header.back());
  uint32_t count = 0;
  if (unit == std::string_view::npos ||
      !absl::SimpleAtoi(Absl(header.substr(0, header.size() - 1)), &count) ||
      count * kNanoseconds[unit] > kLongest) {
    return std::nullopt;
  }
  return std::chrono::nanoseconds(static_cast<int64_t>(count * kNanoseconds[unit]));
}

bool IsOtherService(std::string_view path) {
  return path == kHealthCheck || path == kCallHandlerPath;
}

}  // namespace

bool IsGrpc(const HttpRequest& request) {
  return request.method == "POST" && request.Header("Content-Type").starts_with(kGrpcType);
}

bool IsUnknownGrpcCall(const HttpRequest& request) {
  return IsGrpc(request) && !IsOtherService(request.path) &&
         datastore::FindGrpcMethod(request.path) == nullptr;
}

Pending ServeGrpc(const Router::Parts& parts, const Caller& caller, HttpRequest& request,
                  Respond respond) {
  const absl::StatusOr<std::string_view> message = Unframe(request);
  const std::string_view subtype = request.Header("Content-Type").substr(kGrpcType.size());
  const datastore::Method* const method = datastore::FindGrpcMethod(request.path);
  if (!request.http2 || !(subtype.empty() || subtype == "+proto" || subtype.starts_with(';'))) {
    respond(TextResponse(
        415, "gRPC is served over HTTP/2 with protobuf messages, and gRPC-Web is not."));
  } else if (method == nullptr && !IsOtherService(request.path)) {
    respond(GrpcResponse(datastore::errors::kNoSuchMethod(request.path)));
  } else if (!message.ok()) {
    respond(GrpcResponse(message.status()));
  } else if (request.path == kHealthCheck) {
    respond(GrpcResponse(std::string(kServing)));
  } else {
    const auto timeout = TimeoutOf(request.Header("grpc-timeout"));
    auto reply = [respond = std::move(respond)](const datastore::Service::Answer& answer) {
      respond(GrpcResponse(answer));
    };
    if (request.path == kCallHandlerPath) {
      return ServeCallHandler(parts.appengine, parts.loop, caller,
                              {.envelope = *message, .timeout = timeout}, std::move(reply));
    }
    return parts.datastore.Handle(
        caller, {.method = method, .message = *message, .timeout = timeout}, std::move(reply));
  }
  return nullptr;
}

}  // namespace dowser::web

#include <array>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "base/utf8.h"
#include "base/views.h"
#include "emulator/datastore/errors.h"
#include "emulator/datastore/json/json_mapping.h"
#include "emulator/datastore/wire.h"
#include "google/datastore/admin/v1/datastore_admin.pb.h"
#include "google/longrunning/operations.pb.h"
#include "google/rpc/status.pb.h"
#include "web/codecs.h"
#include "web/datastore_routes.h"

namespace dowser::web {
namespace {

namespace admin = google::datastore::admin::v1;

// Java's client takes any suffix on this for a sign that the error is not Datastore's.
constexpr std::string_view kProtobufType = "application/x-protobuf";
constexpr std::string_view kJsonType = "application/json; charset=utf-8";

// By status code, as google/rpc/code.proto gives them.
constexpr std::array kHttpStatuses = {200, 499, 500, 400, 504, 404, 409, 403, 429,
                                      400, 409, 400, 501, 500, 503, 500, 401};

struct RestCall {
  const datastore::Method* method = nullptr;
  std::string project;
  std::string message;
};

HttpResponse ErrorResponse(const absl::Status& error, bool binary) {
  if (!binary) return JsonError(error);
  google::rpc::Status status;
  status.set_code(error.raw_code());
  status.set_message(SendableMessage(error));
  return {.status = kHttpStatuses[error.raw_code()],
          .content_type = kProtobufType,
          .body = status.SerializeAsString()};
}

absl::StatusOr<std::string> BodyAsMessage(const google::protobuf::Descriptor* (*type)(),
                                          HttpRequest& request, bool binary) {
  if (binary) return std::move(request.body);
  absl::StatusOr<std::string> message = datastore::JsonToWire(*type(), request.body);
  if (!message.ok()) return datastore::errors::kBadJson(View(message.status().message()));
  return message;
}

const datastore::Method* AdminMethod(std::string_view name) {
  return datastore::FindGrpcMethod(
      absl::StrFormat("/google.datastore.admin.v1.DatastoreAdmin/%s", name));
}

// `resource` follows "projects/P/".
absl::Status ReadAdminCall(std::string_view resource, HttpRequest& request, bool binary,
                           RestCall& call) {
  constexpr std::string_view kIndex = "indexes/";
  if (resource == "indexes" && request.method == "GET") {
    admin::ListIndexesRequest list;
    int page_size = 0;
    if (absl::SimpleAtoi(QueryParameter(request.query, "pageSize"), &page_size))
      list.set_page_size(page_size);
    list.set_page_token(QueryParameter(request.query, "pageToken"));
    list.set_filter(QueryParameter(request.query, "filter"));
    call.method = AdminMethod("ListIndexes");
    call.message = list.SerializeAsString();
  } else if (resource == "indexes" && request.method == "POST") {
    ASSIGN_OR_RETURN(const std::string index,
                     BodyAsMessage(admin::Index::descriptor, request, binary));
    call.method = AdminMethod("CreateIndex");
    datastore::wire::AddBytes(call.message, admin::CreateIndexRequest::kIndexFieldNumber, index);
  } else if (resource.starts_with(kIndex) &&
             (request.method == "GET" || request.method == "DELETE")) {
    static_assert(+admin::GetIndexRequest::kIndexIdFieldNumber ==
                  +admin::DeleteIndexRequest::kIndexIdFieldNumber);
    call.method = AdminMethod(request.method == "GET" ? "GetIndex" : "DeleteIndex");
    datastore::wire::AddBytes(call.message, admin::GetIndexRequest::kIndexIdFieldNumber,
                              resource.substr(kIndex.size()));
  } else if (resource.starts_with("operations/") && request.method == "GET") {
    call.method = datastore::FindGrpcMethod("/google.longrunning.Operations/GetOperation");
    datastore::wire::AddBytes(call.message,
                              google::longrunning::GetOperationRequest::kNameFieldNumber,
                              absl::StrFormat("projects/%s/%s", call.project, resource));
  }
  return absl::OkStatus();
}

// The method is null if the path names none.
absl::StatusOr<RestCall> ReadCall(HttpRequest& request, bool binary) {
  constexpr std::string_view kProjects = "/projects/";
  RestCall call;
  const size_t projects = request.path.find(kProjects);
  if (projects == std::string_view::npos) return call;
  const std::string rest = PercentDecoded(request.path.substr(projects + kProjects.size()));
  // A project's id may itself hold a colon.
  const size_t slash = rest.find('/');
  const size_t end = slash == std::string::npos ? rest.rfind(':') : slash;
  if (end == std::string::npos) return call;
  call.project = rest.substr(0, end);
  if (!IsUtf8(call.project)) return datastore::errors::kBadPayload();
  const std::string_view tail = std::string_view(rest).substr(end + 1);
  if (end == slash) {
    RETURN_IF_ERROR(ReadAdminCall(tail, request, binary, call));
  } else if (request.method == "POST") {
    call.method = datastore::FindRestMethod(tail);
    if (call.method == nullptr) return datastore::errors::kNoSuchMethod(tail);
    ASSIGN_OR_RETURN(call.message, BodyAsMessage(call.method->request_type, request, binary));
  }
  return call;
}

}  // namespace

std::string SendableMessage(const absl::Status& error) {
  // gRPC clients take 8 KiB of headers, and escaping can treble a message.
  constexpr size_t kLongest = 2400;
  std::string message(error.message().substr(0, kLongest));
  message.resize(Utf8PrefixSize(message));
  return message.size() < error.message().size() ? message + "..." : message;
}

HttpResponse JsonError(const absl::Status& error) {
  const int status = kHttpStatuses[error.raw_code()];
  std::string body =
      absl::StrFormat(R"({"error":{"code":%d,"message":%s,"status":"%s"}})", status,
                      DoubleQuoted(SendableMessage(error)), absl::StatusCodeToString(error.code()));
  return {.status = status, .content_type = kJsonType, .body = std::move(body)};
}

Pending ServeDatastoreRest(datastore::Service& service, const Caller& caller, HttpRequest& request,
                           Respond respond) {
  const bool binary = request.Header("Content-Type").starts_with(kProtobufType);
  const absl::StatusOr<RestCall> call = ReadCall(request, binary);
  if (!call.ok() || call->method == nullptr) {
    respond(call.ok() ? TextResponse(404, "Not Found") : ErrorResponse(call.status(), binary));
    return nullptr;
  }
  return service.Handle(
      caller, {.method = call->method, .project = call->project, .message = call->message},
      [respond = std::move(respond), method = call->method,
       binary](datastore::Service::Answer answer) {
        if (!answer.ok()) return respond(ErrorResponse(answer.status(), binary));
        if (binary) return respond({.content_type = kProtobufType, .body = *std::move(answer)});
        respond({.content_type = kJsonType,
                 .body = datastore::WireToJson(*method->response_type(), *answer)});
      });
}

}  // namespace dowser::web

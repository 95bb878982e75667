#pragma once

#include <string_view>

#include "absl/status/status.h"

namespace google::protobuf {
class Descriptor;
class Message;
}  // namespace google::protobuf

namespace dowser::datastore {

struct Call;

struct Method {
  std::string_view grpc_path;
  std::string_view rest_verb;  // What follows "projects/P:", if it is reached that way.
  const google::protobuf::Descriptor* (*request_type)();
  const google::protobuf::Descriptor* (*response_type)();
  absl::Status (*parse_and_run)(Call& call, std::string_view project, std::string_view request);
  absl::Status (*run)(Call& call, google::protobuf::Message& request);

  // Such as "RunQuery".
  std::string_view name() const { return grpc_path.substr(grpc_path.rfind('/') + 1); }

  // `project`, unless empty, overrides the one in the request.
  absl::Status Run(Call& call, std::string_view project, std::string_view request) const;
  absl::Status Run(Call& call, google::protobuf::Message& request) const;
};

bool HasMethodNamed(std::string_view name);

// Both are null if there is no such method.
const Method* FindGrpcMethod(std::string_view path);
const Method* FindRestMethod(std::string_view verb);

// REQUIRES: `request` is that of one of the methods.
const Method& MethodOf(const google::protobuf::Message& request);

}  // namespace dowser::datastore

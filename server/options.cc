#include "server/options.h"

#include "absl/strings/str_format.h"
#include "base/os/process.h"

namespace dowser::server {

std::string Address::ForClients() const {
  const std::string name = host == "0.0.0.0" ? "127.0.0.1" : host == "::" ? "::1" : host;
  const bool ipv6 = name.find(':') != std::string::npos;
  return absl::StrFormat("%s:%d", ipv6 ? "[" + name + "]" : name, port);
}

std::string DefaultProject() {
  return os::FirstSet(
      {"DATASTORE_PROJECT_ID", "DATASTORE_DATASET", "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT"},
      "dowser");
}

std::string ClientsRegion(const std::string& profile_region) {
  return os::FirstSet({"AWS_REGION", "AWS_DEFAULT_REGION"},
                      profile_region.empty() ? "us-east-1" : profile_region);
}

void StandInForDynamoDbLocal(ServerOptions& options) {
  options.replaces_dynamodb_local = true;
  options.dynamodb.engine.keeps_request_order = true;
  if (!options.given.contains("--ttl-delay"))
    options.dynamodb.engine.ttl_delay = absl::ZeroDuration();
}

}  // namespace dowser::server

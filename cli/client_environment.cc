#include "cli/client_environment.h"

#include <cstdlib>
#include <initializer_list>
#include <string>

#include "base/os/files.h"
#include "base/status_macros.h"

namespace dowser::cli {
namespace {

using VariableNames = std::initializer_list<const char*>;

// Letters and digits alone, as DynamoDB Local also wants them.
constexpr const char* kDummyKey = "dowser";

void SetWhereUnset(VariableNames names, const std::string& value, os::Environment& environment) {
  for (const char* name : names) {
    if (os::FirstSet({name}).empty()) environment[name] = value;
  }
}

// Clients send even loopback traffic to a proxy, unless told not to.
void BypassProxy(const std::string& address, os::Environment& environment) {
  if (os::FirstSet({"http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY", "grpc_proxy"})
          .empty())
    return;
  const std::string listed = os::FirstSet({"no_proxy", "NO_PROXY"});
  if (listed == "*") return;
  const std::string host = address.substr(0, address.rfind(':'));
  environment["no_proxy"] = environment["NO_PROXY"] = listed.empty() ? host : listed + "," + host;
}

}  // namespace

os::Environment EnvironmentForClients(const server::Address& address) {
  const std::string host = address.ForClients();
  const std::string url = "http://" + host;
  os::Environment environment = {{"DATASTORE_EMULATOR_HOST", host},
                                 {"AWS_ENDPOINT_URL_DYNAMODB", url},
                                 {"AWS_ENDPOINT_URL_DYNAMODB_STREAMS", url},
                                 {"AWS_IGNORE_CONFIGURED_ENDPOINT_URLS", std::nullopt},
                                 {"DOWSER_URL", url}};
  SetWhereUnset({"DATASTORE_PROJECT_ID", "DATASTORE_DATASET"}, server::DefaultProject(),
                environment);
  SetWhereUnset({"AWS_REGION", "AWS_DEFAULT_REGION"},
                os::FirstSet({"AWS_REGION", "AWS_DEFAULT_REGION"}, "us-east-1"), environment);
  BypassProxy(host, environment);
  return environment;
}

void AddDummyAwsKeys(os::Environment& environment) {
  environment["AWS_ACCESS_KEY_ID"] = environment["AWS_SECRET_ACCESS_KEY"] = kDummyKey;
}

absl::Status AddDummyCredentials(const boost::filesystem::path& folder,
                                 os::Environment& environment) {
  const auto add_file = [&](const char* variable, const char* name, std::string_view contents) {
    environment[variable] = (folder / name).string();
    return os::ReplaceFile(folder / name, contents, {.durable = false});
  };
  RETURN_IF_ERROR(add_file("AWS_CONFIG_FILE", "aws-config", "[default]\n"));
  RETURN_IF_ERROR(
      add_file("AWS_SHARED_CREDENTIALS_FILE", "aws-credentials",
               "[default]\naws_access_key_id = dowser\naws_secret_access_key = dowser\n"));
  RETURN_IF_ERROR(add_file("GOOGLE_APPLICATION_CREDENTIALS", "google-credentials.json",
                           R"({"type": "authorized_user", "client_id": "dowser", )"
                           R"("client_secret": "dowser", "refresh_token": "dowser"})"));
  AddDummyAwsKeys(environment);
  for (const char* name :
       {"AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_SESSION_TOKEN", "AWS_SECURITY_TOKEN",
        "AWS_ACCESS_KEY", "AWS_SECRET_KEY", "AWS_CREDENTIAL_EXPIRATION", "AWS_ROLE_ARN",
        "AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CONTAINER_CREDENTIALS_FULL_URI",
        "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"}) {
    environment[name] = std::nullopt;
  }
  // On a cloud machine, its metadata server would hand out real credentials.
  environment["AWS_EC2_METADATA_DISABLED"] = environment["NO_GCE_CHECK"] = "true";
  environment["METADATA_SERVER_DETECTION"] = "none";
  SetWhereUnset({"GOOGLE_CLOUD_PROJECT"}, server::DefaultProject(), environment);
  return absl::OkStatus();
}

}  // namespace dowser::cli

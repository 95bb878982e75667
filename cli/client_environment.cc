#include "cli/client_environment.h"

#include <cstdlib>
#include <initializer_list>
#include <string>

#include "absl/strings/str_cat.h"
#include "base/os/files.h"
#include "base/status_macros.h"
#include "cli/dummy_service_account.h"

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
  if (os::FirstSet({"http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY", "all_proxy",
                    "ALL_PROXY", "grpc_proxy"})
          .empty())
    return;
  const std::string host = address.substr(0, address.rfind(':'));
  for (const char* name : {"no_proxy", "NO_PROXY"}) {
    const std::string listed = os::FirstSet({name, "no_proxy", "NO_PROXY"});
    if (listed == "*") continue;
    environment[name] = listed.empty() ? host : absl::StrCat(listed, ",", host);
  }
}

}  // namespace

os::Environment EnvironmentForClients(const server::Address& address, const AwsSettings& aws) {
  const std::string host = address.ForClients();
  const std::string url = "http://" + host;
  os::Environment environment = {{"DATASTORE_EMULATOR_HOST", host},
                                 {"AWS_ENDPOINT_URL_DYNAMODB", url},
                                 {"AWS_ENDPOINT_URL_DYNAMODB_STREAMS", url},
                                 // Unset, it would leave the choice to the configuration file.
                                 {"AWS_IGNORE_CONFIGURED_ENDPOINT_URLS", "false"},
                                 {"DOWSER_URL", url}};
  SetWhereUnset({"DATASTORE_PROJECT_ID", "DATASTORE_DATASET"}, server::DefaultProject(),
                environment);
  SetWhereUnset({"AWS_REGION", "AWS_DEFAULT_REGION"}, server::ClientsRegion(aws.region),
                environment);
  BypassProxy(host, environment);
  return environment;
}

AwsKeys AddHarmlessAwsKeys(const AwsSettings& aws, os::Environment& environment) {
  AwsKeys keys = aws.local_keys.value_or(AwsKeys{kDummyKey, kDummyKey});
  environment["AWS_ACCESS_KEY_ID"] = keys.id;
  environment["AWS_SECRET_ACCESS_KEY"] = keys.secret;
  return keys;
}

absl::Status AddDummyCredentials(const server::Address& address, const AwsSettings& aws,
                                 const boost::filesystem::path& folder,
                                 os::Environment& environment) {
  const AwsKeys keys = AddHarmlessAwsKeys(aws, environment);
  const auto add_file = [&](const char* variable, const char* name, std::string_view contents) {
    environment[variable] = (folder / name).string();
    return os::ReplaceFile(folder / name, contents, {.durable = false});
  };
  RETURN_IF_ERROR(add_file("AWS_CONFIG_FILE", "aws-config", aws.config_text));
  RETURN_IF_ERROR(add_file("AWS_SHARED_CREDENTIALS_FILE", "aws-credentials",
                           absl::StrCat("[default]\naws_access_key_id = ", keys.id,
                                        "\naws_secret_access_key = ", keys.secret, "\n")));
  RETURN_IF_ERROR(
      add_file("GOOGLE_APPLICATION_CREDENTIALS", "google-credentials.json",
               DummyServiceAccount("http://" + address.ForClients(), server::DefaultProject())));
  // Version 1 of the SDK for Java has a name of its own for that file, and version 2 of the one for
  // JavaScript follows these names only when it is told to.
  environment["AWS_CREDENTIAL_PROFILES_FILE"] = environment["AWS_SHARED_CREDENTIALS_FILE"];
  environment["AWS_SDK_LOAD_CONFIG"] = "1";
  environment["CLOUDSDK_CONFIG"] = (folder / "gcloud").string();
  for (const char* name :
       {"AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_SESSION_TOKEN", "AWS_SECURITY_TOKEN",
        "AWS_ACCESS_KEY", "AWS_SECRET_KEY", "AWS_CREDENTIAL_EXPIRATION", "AWS_ROLE_ARN",
        "AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CONTAINER_CREDENTIALS_FULL_URI",
        "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "CLOUDSDK_AUTH_ACCESS_TOKEN",
        "CLOUDSDK_AUTH_ACCESS_TOKEN_FILE", "CLOUDSDK_AUTH_CREDENTIAL_FILE_OVERRIDE",
        "CLOUDSDK_ACTIVE_CONFIG_NAME", "GOOGLE_CREDENTIALS", "GOOGLE_OAUTH_ACCESS_TOKEN"}) {
    environment[name] = std::nullopt;
  }
  // On a cloud machine, its metadata server would hand out real credentials.
  environment["AWS_EC2_METADATA_DISABLED"] = environment["NO_GCE_CHECK"] = "true";
  environment["METADATA_SERVER_DETECTION"] = "none";
  SetWhereUnset({"GOOGLE_CLOUD_PROJECT", "CLOUDSDK_CORE_PROJECT"}, server::DefaultProject(),
                environment);
  return absl::OkStatus();
}

}  // namespace dowser::cli

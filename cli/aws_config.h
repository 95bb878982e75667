#pragma once

#include <string>

namespace dowser::cli {

// What the user's AWS configuration says of the profile in force, without any way to credentials.
struct AwsSettings {
  std::string region;  // May be empty.
  // A configuration file whose default profile has the endpoints of other services, such as a local
  // S3, and the settings that go with them.
  std::string config_text;
};

AwsSettings ReadAwsSettings();

}  // namespace dowser::cli

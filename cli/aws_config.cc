#include "cli/aws_config.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "base/os/files.h"
#include "base/os/process.h"
#include "base/text.h"
#include "base/views.h"

namespace dowser::cli {

AwsSettings ReadAwsSettings() {
  constexpr std::array<std::string_view, 5> kKept = {"endpoint_url", "services", "s3", "ca_bundle",
                                                     "request_checksum_calculation"};
  const std::string file =
      os::FirstSet({"AWS_CONFIG_FILE"}, os::FirstSet({"HOME"}) + "/.aws/config");
  const std::string profile = os::FirstSet({"AWS_PROFILE", "AWS_DEFAULT_PROFILE"}, "default");
  const std::string text = os::ReadFile(file).value_or("");

  AwsSettings settings{.config_text = "[default]\n"};
  std::string services;
  std::vector<std::string> section;
  bool is_kept = false;  // An indented line belongs to the setting above it.
  for (const TextLine& line : SplitLines(text)) {
    if (line.content.empty()) continue;
    const std::string whole = std::string(line.indent, ' ').append(line.content) + "\n";
    if (line.content.starts_with('[')) {
      section = absl::StrSplit(Absl(line.content.substr(0, line.content.find(']'))),
                               absl::ByAnyChar("[ \t"), absl::SkipEmpty());
      is_kept = false;
    }
    if (section.empty()) continue;
    if (section[0] == "services") {
      services += whole;
    } else if (section.back() == profile && (section.size() == 1 || section[0] == "profile")) {
      const std::pair<std::string, std::string> setting =
          absl::StrSplit(Absl(line.content), absl::MaxSplits('=', 1));
      const std::string name(absl::StripAsciiWhitespace(setting.first));
      if (line.indent == 0) is_kept = std::ranges::count(kKept, name) > 0;
      if (is_kept) settings.config_text += whole;
      if (name == "region")
        settings.region = std::string(absl::StripAsciiWhitespace(setting.second));
    }
  }
  settings.config_text += services;
  return settings;
}

}  // namespace dowser::cli

#include "absl/strings/str_format.h"
#include "base/text.h"
#include "suggest/datastore/json_forms.h"
#include "suggest/datastore/review_findings.h"

namespace dowser::datastore {

std::string DeployCommand(const std::string& index_file, std::string_view verb) {
  const std::string name = index_file.substr(index_file.rfind('/') + 1);
  const std::string file = ShellWord(index_file.starts_with('-') ? "./" + index_file : index_file);
  if (name == "index.yaml" || name == "index.yml") {
    return absl::StrFormat("gcloud datastore indexes %s %s", verb, file);
  }
  // gcloud takes no other name or format.
  return absl::StrFormat(
      "copy=$(mktemp -d)/index.yaml && dowser indexes --index-file %s --format yaml >\"$copy\" && "
      "gcloud datastore indexes %s \"$copy\"",
      file, verb);
}

Fix IndexFix(const std::string& index_file, std::string advice, const std::vector<Index>& add,
             const std::vector<Index>& remove) {
  Fix fix{.advice = std::move(advice),
          .details = {{"add", ToJson(add)}, {"remove", ToJson(remove)}}};
  for (const Index& index : add) fix.snippet += ToYamlItem(index);
  if (!add.empty()) fix.commands.push_back(DeployCommand(index_file, "create"));
  if (!remove.empty()) fix.commands.push_back(DeployCommand(index_file, "cleanup"));
  return fix;
}

}  // namespace dowser::datastore

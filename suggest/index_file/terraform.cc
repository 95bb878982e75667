#include "suggest/index_file/terraform.h"

#include <zlib.h>

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "base/text.h"

namespace dowser::datastore {
namespace {

std::string ResourceName(const Index& index) {
  std::string words = "index_" + index.kind;
  for (const IndexColumn& column : index.columns) absl::StrAppend(&words, "_", column.property);
  for (char& c : words) c = absl::ascii_isalnum(c) ? absl::ascii_tolower(c) : '_';
  const std::string item = ToYamlItem(index);
  return absl::StrFormat("%.60s_%08x", words,
                         crc32(0, reinterpret_cast<const Bytef*>(item.data()), item.size()));
}

std::string FieldBlock(const IndexColumn& column) {
  const std::string path =
      HclString(column.property == kKeyProperty ? "__name__" : column.property);
  const std::string setting =
      column.vector_dimension > 0
          ? absl::StrFormat("vector_config {\n      dimension = %d\n      flat {}\n    }",
                            column.vector_dimension)
          : absl::StrFormat("order      = \"%s\"", column.direction == Direction::kDescending
                                                       ? "DESCENDING"
                                                       : "ASCENDING");
  return absl::StrFormat("\n  fields {\n    field_path = %s\n    %s\n  }\n", path, setting);
}

}  // namespace

absl::StatusOr<std::string> ToTerraform(const std::vector<Index>& indexes) {
  std::string text;
  std::set<Index> seen;
  for (const Index& declared : indexes) {
    const Index index = AsDeployed(declared);
    if (!seen.insert(index).second) continue;
    absl::StrAppendFormat(&text,
                          "%sresource \"google_firestore_index\" \"%s\" {\n"
                          "  api_scope   = \"DATASTORE_MODE_API\"\n"
                          "  collection  = %s\n"
                          "  query_scope = \"%s\"\n",
                          text.empty() ? "" : "\n", ResourceName(index), HclString(index.kind),
                          index.ancestor ? "COLLECTION_RECURSIVE" : "COLLECTION_GROUP");
    for (const IndexColumn& column : index.columns) {
      if (column.geospatial) {
        return absl::FailedPreconditionError("Terraform has no form for " + Describe(index));
      }
      text += FieldBlock(column);
    }
    text += "}\n";
  }
  return text;
}

}  // namespace dowser::datastore

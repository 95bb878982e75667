#include "suggest/index_file/terraform.h"

#include <zlib.h>

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/text.h"

namespace dowser::datastore {
namespace {

std::string ResourceName(const Index& index, const std::string& database) {
  std::string words = "index_" + index.kind;
  for (const IndexColumn& column : index.columns) absl::StrAppend(&words, "_", column.property);
  for (char& c : words) c = absl::ascii_isalnum(c) ? absl::ascii_tolower(c) : '_';
  const std::string item = ToYamlItem(index) + database;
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

std::string Resource(const Index& index, const std::string& database) {
  std::string text = absl::StrFormat(
      "resource \"google_firestore_index\" \"%s\" {\n"
      "  api_scope   = \"DATASTORE_MODE_API\"\n",
      ResourceName(index, database));
  if (!database.empty()) absl::StrAppend(&text, "  database    = ", HclString(database), "\n");
  absl::StrAppendFormat(&text, "  collection  = %s\n  query_scope = \"%s\"\n",
                        HclString(index.kind),
                        index.ancestor ? "COLLECTION_RECURSIVE" : "COLLECTION_GROUP");
  const bool has_key = std::ranges::count(index.columns, kKeyProperty, &IndexColumn::property) > 0;
  for (const IndexColumn& column : index.columns) {
    // The service puts the key before a vector, and Terraform would rebuild an index without it on
    // every run.
    if (column.vector_dimension > 0 && !has_key) text += FieldBlock({std::string(kKeyProperty)});
    text += FieldBlock(column);
  }
  return text + "}\n";
}

}  // namespace

absl::StatusOr<std::string> ToTerraform(const std::vector<Index>& indexes,
                                        const Databases& databases) {
  std::vector<std::string> resources;
  std::set<Index> seen;
  for (const Index& declared : indexes) {
    const Index index = AsDeployed(declared);
    if (!seen.insert(index).second) continue;
    if (std::ranges::any_of(index.columns, &IndexColumn::geospatial)) {
      return absl::FailedPreconditionError("Terraform has no form for " + Describe(index));
    }
    for (const std::string& database : databases.Of(index.kind)) {
      resources.push_back(Resource(index, database));
    }
  }
  return absl::StrJoin(resources, "\n");
}

}  // namespace dowser::datastore

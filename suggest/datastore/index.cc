#include "suggest/datastore/index.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace dowser::datastore {

std::string Describe(const Index& index) {
  std::vector<std::string> parts;
  if (index.ancestor) parts.emplace_back("ancestor");
  for (const IndexColumn& column : index.columns) {
    parts.push_back((column.direction == Direction::kDescending ? "-" : "") + column.property);
  }
  return absl::StrCat(index.kind, "(", absl::StrJoin(parts, ", "), ")");
}

}  // namespace dowser::datastore

#include "emulator/datastore/gql_shape.h"

#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "emulator/datastore/gql/optional_parts.h"
#include "emulator/datastore/gql/parser.h"
#include "emulator/datastore/query/query.h"

namespace dowser::datastore {

absl::StatusOr<QueryShape> ShapeOfGql(std::string_view text) {
  api::GqlQuery source;
  source.set_query_string(std::string(text));
  source.set_allow_literals(true);
  ASSIGN_OR_RETURN(const api::AggregationQuery parsed,
                   gql::Parse(source, "", /*placeholders=*/true));
  const Scope scope{"any", ""};
  ASSIGN_OR_RETURN(Query query, parsed.aggregations().empty()
                                    ? CompileQuery(parsed.nested_query(), scope, "")
                                    : CompileQuery(parsed, scope, ""));
  return std::move(query.shape);
}

absl::StatusOr<std::vector<QueryShape>> FormsOfGql(std::string_view text) {
  ASSIGN_OR_RETURN(const std::vector<std::string> forms, gql::ExpandOptionalParts(text));
  std::vector<QueryShape> shapes;
  for (const std::string& form : forms) {
    absl::StatusOr<QueryShape> shape = ShapeOfGql(form);
    if (!shape.ok() && forms.size() == 1) return shape.status();
    if (!shape.ok()) {
      return absl::InvalidArgumentError(absl::StrCat(shape.status().message(), " (in the form ",
                                                     absl::StripAsciiWhitespace(form), ")"));
    }
    shapes.push_back(*std::move(shape));
  }
  return shapes;
}

}  // namespace dowser::datastore

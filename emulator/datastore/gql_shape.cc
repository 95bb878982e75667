#include "emulator/datastore/gql_shape.h"

#include <string>

#include "base/status_macros.h"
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

}  // namespace dowser::datastore

#pragma once

// GQL, as at https://cloud.google.com/datastore/docs/reference/gql_reference:
//
//   query     := select | AGGREGATE totals OVER ( select ) | SELECT totals source
//   select    := SELECT [DISTINCT [ON ( names )]] (* | names) source [ORDER BY sorts]
//                [LIMIT (pos | FIRST ( pos , pos ))] [OFFSET pos [+ pos]]
//   source    := [FROM kind] [WHERE condition]
//   total     := (COUNT ( * ) | COUNT_UP_TO ( n ) | SUM ( name ) | AVG ( name )) [AS alias]
//
// With `placeholders` it also reads App Engine's dialect: `:1`, `ANCESTOR IS`, `IN (1, 2)`, its
// literals, names in double quotes, `LIMIT offset, count`, `HINT` and a final semicolon.

#include <string_view>

#include "absl/status/statusor.h"
#include "emulator/datastore/messages.h"

namespace dowser::datastore::gql {

// A plain query comes back as a nested query without aggregations. For `space` and `placeholders`,
// see OperandReader.
absl::StatusOr<api::AggregationQuery> Parse(const api::GqlQuery& query, std::string_view space,
                                            bool placeholders = false);

}  // namespace dowser::datastore::gql

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "emulator/datastore/entities/keys.h"
#include "emulator/datastore/messages.h"
#include "suggest/datastore/query_shape.h"

namespace dowser::datastore {

// A comparison with one index value: never IN or NOT_IN.
struct Condition {
  std::string property;
  FilterOp op = FilterOp::kEqual;
  std::string value;  // A row key, if the property is __key__.
};

// A query that has been checked, with its filter as an OR of ANDs.
struct Query {
  QueryShape shape;
  std::string table;     // In a kindless query, what all the namespace's tables start with.
  std::string ancestor;  // A row key, or empty.
  // Unlike the shape's branches, these are one for each combination of IN values.
  std::vector<std::vector<Condition>> branches;
  std::string start_cursor;
  std::string end_cursor;
  int64_t offset = 0;
  std::optional<int64_t> limit;
};

using Aggregations = google::protobuf::RepeatedPtrField<api::AggregationQuery::Aggregation>;

// Fails with production's error for whatever production refuses, a missing index aside.
absl::StatusOr<Query> CompileQuery(const api::Query& query, const Scope& scope,
                                   std::string_view space);

// The same, for the query whose rows the aggregations take in.
absl::StatusOr<Query> CompileQuery(const api::AggregationQuery& query, const Scope& scope,
                                   std::string_view space);

// What each aggregation's result is called.
std::vector<std::string> AliasesOf(const Aggregations& aggregations);

// Empty for a count.
const std::string& AggregatedProperty(const api::AggregationQuery::Aggregation& aggregation);

}  // namespace dowser::datastore

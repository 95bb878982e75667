#pragma once

// Queries answered the naive way: list every row, filter, sort, and drop the repeats.

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace dowser::datastore::model {

using Path = std::vector<int64_t>;  // Ids of kind K, outermost first.

// The alternatives stand in production's order of types.
using Scalar = std::variant<std::monostate, int64_t, bool, std::string, double, Path>;

// An entity's indexed values.
using Entity = std::map<std::string, std::vector<Scalar>>;

struct Comparison {
  std::string property;
  std::string op;  // As GQL writes it.
  std::vector<Scalar> operands;
};

struct Order {
  std::string property;
  bool descending = false;
};

struct Query {
  Path ancestor;
  std::vector<Comparison> common;                // In every branch.
  std::vector<std::vector<Comparison>> choices;  // Joined by OR.
  std::vector<Order> sorts;
  std::vector<std::string> projection;
  std::vector<std::string> distinct_on;
  std::vector<std::string> summed;
  bool counted = false;
};

struct Row {
  Path key;
  std::map<std::string, Scalar> values;
};

std::vector<Row> Answer(const std::map<Path, Entity>& entities, const Query& query);

}  // namespace dowser::datastore::model

#pragma once

#include <compare>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dowser::datastore {

inline constexpr std::string_view kKeyProperty = "__key__";

enum class Direction { kAscending, kDescending };

// A property in a query's order.
struct Sort {
  std::string property;
  Direction direction = Direction::kAscending;

  auto operator<=>(const Sort&) const = default;

  template <typename H>
  friend H AbslHashValue(H hash, const Sort& sort) {
    return H::combine(std::move(hash), sort.property, sort.direction);
  }
};

struct IndexColumn {
  std::string property;
  Direction direction = Direction::kAscending;
  int vector_dimension = 0;  // Above 0 in a vector column.
  bool geospatial = false;

  bool ordered() const { return vector_dimension == 0 && !geospatial; }

  auto operator<=>(const IndexColumn&) const = default;
};

// A composite index.
struct Index {
  std::string kind;
  bool ancestor = false;
  std::vector<IndexColumn> columns;

  auto operator<=>(const Index&) const = default;
};

// The columns that production builds: all but a final ascending __key__, which every index has.
std::span<const IndexColumn> DeployedColumns(const Index& index);

// `index` with only those columns: equal for indexes that production takes for the same.
Index AsDeployed(Index index);

// Whether gcloud, which reads YAML 1.1, takes `name` without quotes for something other than text.
bool YamlMisreads(std::string_view name);

// A kind or property name as a YAML scalar, in quotes unless it is plainly text.
std::string ToYamlScalar(std::string_view name);

// The index as an item of index.yaml's list, ending in a newline: the form in which production
// recommends one.
std::string ToYamlItem(const Index& index);

// One line for messages, such as `Task(ancestor, done, -priority)`.
std::string Describe(const Index& index);
std::string Describe(const std::vector<Index>& indexes);
// Such as `A(a, b), B(a, b), C(a, b) and 2 more`.
std::string DescribeFirstFew(const std::vector<Index>& indexes);

}  // namespace dowser::datastore

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dowser::dynamodb {

struct KeyAttribute {
  std::string name;
  char type = 'S';  // 'S', 'N' or 'B'.

  auto operator<=>(const KeyAttribute&) const = default;
};

// The partition key's attributes, then the sort key's. Only a global index has several of either.
struct KeySchema {
  std::vector<KeyAttribute> attributes;
  size_t partition_count = 1;

  std::span<const KeyAttribute> partition() const { return {attributes.data(), partition_count}; }
  std::span<const KeyAttribute> sort() const {
    return std::span(attributes).subspan(partition_count);
  }

  // Null if no attribute has this name.
  const KeyAttribute* Find(std::string_view name) const;

  // Whether it has a name such as PK, under which each entity type builds its own text.
  bool IsOverloaded() const;

  auto operator<=>(const KeySchema&) const = default;
};

enum class ProjectionType { kAll, kInclude, kKeysOnly };

// As the API spells it.
std::string_view ProjectionName(ProjectionType type);

struct IndexDefinition {
  std::string name;
  bool global = true;
  KeySchema key;
  ProjectionType projection = ProjectionType::kAll;
  std::vector<std::string> included;  // The non-key attributes of an INCLUDE projection.

  auto operator<=>(const IndexDefinition&) const = default;
};

// What decides the cost of a table's reads and writes.
struct TableDefinition {
  std::string name;
  KeySchema key;
  std::vector<IndexDefinition> indexes;
  bool on_demand = false;

  // Null if there is none of this name.
  const IndexDefinition* FindIndex(std::string_view index_name) const;

  // REQUIRES: `index` is one of `indexes`.
  size_t PositionOf(const IndexDefinition& index) const { return &index - indexes.data(); }

  // Whether the entries of `index` carry the attribute.
  bool Projects(const IndexDefinition& index, std::string_view attribute) const;

  bool HasLocalIndex() const;

  auto operator<=>(const TableDefinition&) const = default;
};

// How a table is set up, beyond its definition: what a change to its indexes must fit in with.
struct TableSetting {
  // Stands in for a provisioned table's capacity where the log lacks it.
  static constexpr int64_t kUnknownCapacity = 5;

  int64_t read_capacity = kUnknownCapacity;
  int64_t write_capacity = kUnknownCapacity;
  // Both are empty unless the table came from a CloudFormation template.
  std::string logical_id;
  std::string resource_type;
};

}  // namespace dowser::dynamodb

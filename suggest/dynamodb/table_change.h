#pragma once

// A change to a table's global indexes, in the forms that deploy it.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_text.h"
#include "suggest/dynamodb/table_definition.h"

namespace dowser::dynamodb {

// The log does not know a provisioned table's throughput, so this stands in for it.
inline constexpr int64_t kPlaceholderThroughput = 5;

struct TableChange {
  TableDefinition table;  // As it is.
  std::vector<IndexDefinition> create;
  std::vector<std::string> remove;

  bool empty() const { return create.empty() && remove.empty(); }
};

// One request for each index, creations first.
std::vector<JsonText> UpdateTableRequests(const TableChange& change);

// All the requests, as one array.
JsonText ToUpdateTable(std::span<const TableChange> changes);

// The keys and indexes that the tables end up with.
std::string ToCloudFormation(std::span<const TableChange> changes);
std::string ToTerraform(std::span<const TableChange> changes);

// "partition key a, sort key (b, c), projection ALL".
std::string Describe(const IndexDefinition& index);
std::string DescribeProjection(const IndexDefinition& index);

// With `filler` for each character that is not a letter or a digit.
std::string Identifier(std::string_view name, std::string_view filler);

}  // namespace dowser::dynamodb

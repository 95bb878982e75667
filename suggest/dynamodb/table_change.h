#pragma once

// A change to a table's global indexes, and the requests that make it.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_text.h"
#include "suggest/dynamodb/table_definition.h"

namespace dowser::dynamodb {

// For a new index of a provisioned table.
inline constexpr char kCapacityCaution[] =
    "a new index's capacity here comes from the tests, so raise it to production's; with less "
    "write capacity than its table, an index throttles the table's writes";

struct TableChange {
  TableDefinition table;  // As it is.
  std::vector<IndexDefinition> create;
  std::vector<std::string> remove;
  TableSetting setting;

  bool empty() const { return create.empty() && remove.empty(); }
};

// HASH or RANGE. REQUIRES: `attribute` is one of the key's own.
const char* KeyTypeOf(const KeySchema& key, const KeyAttribute& attribute);

// One request for each index, creations first.
std::vector<JsonText> UpdateTableRequests(const TableChange& change);

// All the requests, as one array.
JsonText ToUpdateTable(std::span<const TableChange> changes);

// "partition key a, sort key (b, c), projection ALL".
std::string Describe(const IndexDefinition& index);
std::string DescribeProjection(const IndexDefinition& index);

// With `filler` for each character that is not a letter or a digit.
std::string Identifier(std::string_view name, std::string_view filler);

}  // namespace dowser::dynamodb

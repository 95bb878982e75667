#pragma once

// What the log says of a table's entity types. Items without one have the type "".

#include <string>

#include "suggest/dynamodb/cost_model.h"

namespace dowser::dynamodb {

// Whether the table has overloaded keys and items of known types: a single-table design.
bool HasBuiltKeys(const TableWorkload& table);

// Empty for no type.
Names AsTypes(const std::string& type);

// The named types that have been written to the index.
Names TypesIn(const TableWorkload& table, const IndexDefinition& index);

// Whether a type chooses to be in the index, by writing overloaded keys that the table's key lacks.
bool IsOptional(const TableDefinition& table, const IndexDefinition& index);

struct Membership {
  double share = 0;     // Of the type's writes that left an item, those that left it in the index.
  bool leaves = false;  // An item that stayed in the table left the index.

  bool is_sparse() const { return share > 0 && (leaves || share < 1); }
};

Membership MembershipOf(const TableWorkload& table, const std::string& type, const KeySchema& key);

// See key_template.h. A key that is not built of parts is "{attribute}".
std::string TemplateOf(const TableWorkload& table, const std::string& type,
                       const std::string& attribute);

}  // namespace dowser::dynamodb

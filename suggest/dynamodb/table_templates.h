#pragma once

// Changes to tables, as entries to add to the user's own definitions of them. They hold nothing but
// what changes: the tests' table name, billing mode and capacity need not be production's, and to
// merge those would replace the table or throttle it.

#include <span>
#include <string>

#include "suggest/dynamodb/table_change.h"

namespace dowser::dynamodb {

std::string ToCloudFormation(std::span<const TableChange> changes);
std::string ToTerraform(std::span<const TableChange> changes);

}  // namespace dowser::dynamodb

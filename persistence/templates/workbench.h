#pragma once

#include <rapidjson/fwd.h>

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "persistence/templates/table_files.h"

namespace dowser::persistence {

// The tables of a NoSQL Workbench model, on demand, with its items and those of its facets.
absl::StatusOr<std::vector<TableSetup>> WorkbenchTables(const std::string& file,
                                                        const rapidjson::Value& model);

}  // namespace dowser::persistence

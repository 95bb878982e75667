#pragma once

#include <map>
#include <string>

#include "absl/status/status.h"
#include "persistence/production/exports.h"
#include "suggest/evidence.h"

namespace dowser::persistence {

// Adds production's tables to the tested ones that they stand for, or as tables of their own.
absl::Status AddExportedTables(const std::map<std::string, ExportedTable>& tables,
                               Evidence& evidence);

}  // namespace dowser::persistence

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "persistence/templates/table_files.h"

namespace dowser::persistence {

// The tables of a template, or of one or more CreateTable requests or DescribeTable replies.
// `text` is YAML or JSON.
absl::StatusOr<std::vector<TableSetup>> TemplateTables(const std::string& file,
                                                       std::string_view text,
                                                       TableVariables& variables,
                                                       const Notify& notify);

}  // namespace dowser::persistence

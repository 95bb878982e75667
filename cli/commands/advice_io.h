#pragma once

// The input and output that the commands of advice_options.h share.

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "cli/commands/advice_options.h"
#include "persistence/evidence.h"
#include "persistence/index_file.h"

namespace dowser::cli {

// Says so if there is no such file, which then has no indexes.
absl::StatusOr<persistence::IndexFile> OpenIndexFile(const std::string& file);

// The same, but silent if the project has DynamoDB tables and no sign of Datastore.
absl::StatusOr<persistence::IndexFile> OpenIndexFile(const std::string& file,
                                                     const Evidence& evidence);

absl::StatusOr<Evidence> LoadEvidence(const AdviceOptions& options);

// From the values of --database.
datastore::Databases NamedDatabases(const std::vector<std::string>& names);

// As yaml, xml or terraform. In its own format, or none, a document is its own text.
absl::StatusOr<std::string> Converted(const datastore::IndexDocument& document,
                                      std::string_view format,
                                      const datastore::Databases& databases);

// To stdout. Fails if not all of it arrives, as on a full disk.
absl::Status PrintResult(std::string_view text);

}  // namespace dowser::cli

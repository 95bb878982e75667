#pragma once

// The commands that need no server. Each prints its result and returns the exit status.

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace dowser::cli {

// Where check, suggest and scan find their evidence.
struct AdviceOptions {
  std::string index_file = "index.yaml";
  std::vector<std::string> shape_logs;  // If none: the default log, which need not exist.
  std::vector<std::string> query_lists;
  std::vector<std::string> error_logs;
  std::vector<std::string> production;
  std::vector<std::string> databases;  // If none: those that the log names.
  std::vector<std::string> sources;    // If none: the whole repository.
  bool no_source = false;
};

struct CheckOptions {
  AdviceOptions advice;
  std::string format = "text";
  std::string fail_on = "error";
  std::string baseline;
  bool update_baseline = false;
};

struct SuggestOptions {
  AdviceOptions advice;
  bool minimal = false;
  bool prune = false;
  bool write = false;
  std::string format;  // If empty: that of the index file, or for DynamoDB alone update-table.
};

struct ScanOptions {
  AdviceOptions advice;
  std::string format = "text";
};

struct ExplainOptions {
  std::string index_file = "index.yaml";
  std::string format = "text";
  std::string gql;
};

struct IndexesOptions {
  std::string index_file = "index.yaml";
  std::vector<std::string> databases;
  std::string format = "text";
};

struct PatternsOptions {
  std::vector<std::string> shape_logs;
  std::string format = "text";
};

struct ProductionScriptOptions {
  std::string project;
  std::string database = "(default)";
  std::vector<std::string> tables;
  std::string trail;
  std::string folder = "production";
  bool audit_log = false;
};

absl::StatusOr<int> RunProductionScript(const ProductionScriptOptions& options);
absl::StatusOr<int> RunCheck(const CheckOptions& options);
absl::StatusOr<int> RunSuggest(const SuggestOptions& options);
absl::StatusOr<int> RunScan(const ScanOptions& options);
absl::StatusOr<int> RunExplain(const ExplainOptions& options);
absl::StatusOr<int> RunPatterns(const PatternsOptions& options);
absl::StatusOr<int> RunIndexes(const IndexesOptions& options);

}  // namespace dowser::cli

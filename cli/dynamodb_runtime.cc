#include "cli/dynamodb_runtime.h"

#include "absl/memory/memory.h"
#include "absl/strings/str_format.h"

namespace dowser::cli {

absl::StatusOr<std::unique_ptr<DynamoDbRuntime>> DynamoDbRuntime::Start(
    const DynamoDbOptions& options, store::Store& store, store::Clock& clock,
    persistence::ShapeLog& /*log*/) {
  if (!options.table_files.empty()) return absl::UnimplementedError("--tables is not supported");
  return absl::WrapUnique(new DynamoDbRuntime(store, clock));
}

std::string DynamoDbRuntime::Summary() const {
  if (service_.request_count() == 0) return "";
  return absl::StrFormat("DynamoDB: %d requests", service_.request_count());
}

}  // namespace dowser::cli

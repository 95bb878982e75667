#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "emulator/dynamodb/service.h"
#include "emulator/store/clock.h"
#include "emulator/store/store.h"

namespace dowser::persistence {
class DynamoDbRecorder;
class ShapeLog;
}  // namespace dowser::persistence

namespace dowser::cli {

struct DynamoDbOptions {
  std::vector<std::string> table_files;      // --tables FILE
  std::vector<std::string> table_variables;  // --table-var NAME=VALUE
};

// The DynamoDB service, with its tables loaded and its shapes going to the log.
class DynamoDbRuntime {
 public:
  // A table that the store already has is left as it is. The store, the clock and the log must
  // outlive the result.
  static absl::StatusOr<std::unique_ptr<DynamoDbRuntime>> Start(const DynamoDbOptions& options,
                                                                store::Store& store,
                                                                store::Clock& clock,
                                                                persistence::ShapeLog& log);
  ~DynamoDbRuntime();

  dynamodb::Service& service() { return service_; }

  // To be called after the store's contents are replaced.
  void DataReplaced() { service_.DataReplaced(); }

  // One line for the closing summary; empty if no request came.
  std::string Summary() const;

 private:
  DynamoDbRuntime(store::Store& store, store::Clock& clock, persistence::ShapeLog& log);

  const std::unique_ptr<persistence::DynamoDbRecorder> recorder_;
  dynamodb::Service service_;
};

}  // namespace dowser::cli

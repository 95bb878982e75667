#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "emulator/dynamodb/service.h"
#include "emulator/store/clock.h"
#include "emulator/store/store.h"

namespace dowser::persistence {
class ShapeLog;
}

namespace dowser::cli {

struct DynamoDbOptions {
  std::vector<std::string> table_files;      // --tables FILE
  std::vector<std::string> table_variables;  // --table-var NAME=VALUE
};

// The DynamoDB service, with its tables loaded and its shapes going to the log.
class DynamoDbRuntime {
 public:
  // The store, the clock and the log must outlive the result.
  static absl::StatusOr<std::unique_ptr<DynamoDbRuntime>> Start(const DynamoDbOptions& options,
                                                                store::Store& store,
                                                                store::Clock& clock,
                                                                persistence::ShapeLog& log);

  dynamodb::Service& service() { return service_; }

  // To be called after the store's contents are replaced.
  void DataReplaced() { service_.DataReplaced(); }

  // One line for the closing summary; empty if no request came.
  std::string Summary() const;

 private:
  DynamoDbRuntime(store::Store& store, store::Clock& clock) : service_(store, clock) {}

  dynamodb::Service service_;
};

}  // namespace dowser::cli

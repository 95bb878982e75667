#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "emulator/dynamodb/service.h"
#include "emulator/store/clock.h"
#include "emulator/store/store.h"
#include "observe/dynamodb/key_writes.h"
#include "observe/dynamodb/recorder.h"
#include "persistence/shape_log.h"
#include "persistence/templates/table_files.h"

namespace dowser::server {

struct DynamoDbOptions {
  std::vector<std::string> table_files;      // --tables FILE
  std::vector<std::string> table_variables;  // --table-var NAME=VALUE
  dynamodb::Options service;
};

// The DynamoDB service, with its tables loaded and its shapes going to the log.
class DynamoDbRuntime {
 public:
  // The store, the clock and the log must outlive the result.
  static absl::StatusOr<std::unique_ptr<DynamoDbRuntime>> Start(const DynamoDbOptions& options,
                                                                store::Store& store,
                                                                store::Clock& clock,
                                                                persistence::ShapeLog& log);
  ~DynamoDbRuntime();

  dynamodb::Service& service() { return service_; }
  const observe::KeyWrites& key_writes() const { return key_writes_; }

  // Creates again those of the files' tables that the store does not have.
  absl::Status CreateMissingTables();

  // One line for the closing summary; empty if no request came.
  std::string Summary() const;

 private:
  DynamoDbRuntime(const DynamoDbOptions& options, store::Store& store, store::Clock& clock,
                  persistence::ShapeLog& log);

  const std::unique_ptr<observe::DynamoDbRecorder> recorder_;
  observe::KeyWrites key_writes_;
  dynamodb::Service service_;
  std::vector<persistence::TableSetup> tables_;
};

}  // namespace dowser::server

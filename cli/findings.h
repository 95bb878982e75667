#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "persistence/log_records.h"
#include "suggest/advice_settings.h"
#include "suggest/datastore/index_document.h"
#include "suggest/datastore/workload.h"
#include "suggest/dynamodb/workload.h"
#include "suggest/finding.h"

namespace dowser::cli {

// All that advice is made from.
struct Evidence {
  AdviceSettings settings;
  datastore::Workload datastore;
  dynamodb::Workload dynamodb;

  bool IsOnlyDynamoDb() const {
    return !dynamodb.empty() && datastore.queries.empty() && datastore.kinds.empty() &&
           datastore.demanded.empty();
  }
};

// Reads the records of every API, and the settings in the nearest dowser.yaml.
absl::StatusOr<Evidence> GatherEvidence(const persistence::LogRecords& records);

// The findings of every API that are not silenced, the gravest first: what both `check` and the
// control API report.
std::vector<Finding> CollectFindings(const Evidence& evidence,
                                     const datastore::IndexDocument& indexes);

}  // namespace dowser::cli

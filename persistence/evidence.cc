#include "persistence/evidence.h"

#include "base/status_macros.h"
#include "observe/datastore/workload_reader.h"
#include "observe/dynamodb/workload_reader.h"
#include "persistence/config_file.h"

namespace dowser::persistence {

absl::StatusOr<Evidence> GatherEvidence(const observe::LogRecords& records) {
  ASSIGN_OR_RETURN(Config config, LoadNearestConfig());
  Evidence evidence{std::move(config.advice)};
  evidence.datastore = observe::ReadDatastoreWorkload(records);
  evidence.dynamodb = observe::ReadDynamoDbWorkload(records);
  LeaveOutTestOnly(evidence);
  return evidence;
}

}  // namespace dowser::persistence

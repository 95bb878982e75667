#include "cli/findings.h"

#include "persistence/config_file.h"
#include "persistence/datastore_log.h"
#include "persistence/dynamodb/workload_reader.h"
#include "suggest/datastore/findings.h"
#include "suggest/dynamodb/findings.h"
#include "suggest/status_macros.h"

namespace dowser::cli {

absl::StatusOr<Evidence> GatherEvidence(const persistence::LogRecords& records) {
  ASSIGN_OR_RETURN(persistence::Config config, persistence::LoadNearestConfig());
  Evidence evidence{std::move(config.advice)};
  ASSIGN_OR_RETURN(evidence.datastore, persistence::ReadDatastoreWorkload(records));
  ASSIGN_OR_RETURN(evidence.dynamodb, persistence::ReadDynamoDbWorkload(records));
  return evidence;
}

std::vector<Finding> CollectFindings(const Evidence& evidence,
                                     const datastore::IndexDocument& indexes) {
  std::vector<Finding> findings;
  const datastore::Review review(indexes, evidence.datastore);
  FindIndexFaults(review, evidence.settings, findings);
  FindDataFaults(review, evidence.settings, findings);
  for (dynamodb::Advice& advice : Advise(evidence.dynamodb, evidence.settings)) {
    findings.push_back(std::move(advice.finding));
  }
  SiftFindings(evidence.settings, findings);
  return findings;
}

}  // namespace dowser::cli

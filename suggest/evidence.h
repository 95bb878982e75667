#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "suggest/advice_settings.h"
#include "suggest/datastore/workload.h"
#include "suggest/dynamodb/workload.h"
#include "suggest/finding.h"
#include "suggest/index_file/index_document.h"

namespace dowser {

// All that advice is made from.
struct Evidence {
  AdviceSettings settings;
  datastore::Workload datastore;
  dynamodb::Workload dynamodb;
  // What has been read from production, by table. With any such evidence, it has the empty name.
  std::map<std::string, std::set<Provenance>> from_production;

  bool HasDatastore() const {
    return !datastore.queries.empty() || !datastore.kinds.empty() || !datastore.demanded.empty() ||
           !datastore.source.empty() || !datastore.databases.deployed.empty() ||
           !datastore.built_in_usage.empty();
  }
  bool IsOnlyDynamoDb() const { return !dynamodb.empty() && !HasDatastore(); }
};

// Drops all that is known of test-only kinds and tables. Call it once the evidence is complete.
void LeaveOutTestOnly(Evidence& evidence);

// The findings of every API that are not silenced, the gravest first: what both `check` and the
// control API report.
std::vector<Finding> CollectFindings(const Evidence& evidence,
                                     const datastore::IndexDocument& indexes);

}  // namespace dowser

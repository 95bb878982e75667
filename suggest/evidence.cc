#include "suggest/evidence.h"

#include "suggest/datastore/review_findings.h"
#include "suggest/dynamodb/table_advice.h"

namespace dowser {

void LeaveOutTestOnly(Evidence& evidence) {
  const AdviceSettings& settings = evidence.settings;
  const auto has_test_only_name = [&](const auto& entry) {
    return settings.IsTestOnly(entry.first);
  };
  std::erase_if(evidence.datastore.queries,
                [&](const auto& entry) { return settings.IsTestOnly(entry.first.kind); });
  std::erase_if(evidence.datastore.kinds, has_test_only_name);
  std::erase_if(evidence.dynamodb, has_test_only_name);
}

std::vector<Finding> CollectFindings(const Evidence& evidence,
                                     const datastore::IndexDocument& indexes) {
  std::vector<Finding> findings =
      FindFaults(datastore::Review(indexes, evidence.datastore), evidence.settings);
  for (dynamodb::Advice& advice : Advise(evidence.dynamodb, evidence.settings)) {
    findings.push_back(std::move(advice.finding));
  }
  SiftFindings(evidence.settings, findings);
  return findings;
}

}  // namespace dowser

#include "suggest/evidence.h"

#include "suggest/datastore/review_findings.h"
#include "suggest/dynamodb/table_advice.h"

namespace dowser {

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

}  // namespace dowser

#include "suggest/datastore/review_findings.h"

#include "suggest/datastore/findings/finders.h"

namespace dowser::datastore {

std::vector<Finding> FindFaults(const Review& review, const AdviceSettings& settings) {
  Reporter reporter(review, settings);
  FindUndeployable(reporter);
  FindOverQuota(reporter);
  FindMissing(reporter);
  FindMissingInSource(reporter);
  FindUndeployed(reporter);
  std::vector<bool> settled = FindReplaceable(reporter);
  FindIdle(reporter, settled);
  FindUnused(reporter, settled);
  FindDataFaults(reporter);
  return reporter.Take();
}

}  // namespace dowser::datastore

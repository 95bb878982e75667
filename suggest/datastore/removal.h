#pragma once

// What it takes to replace a declared index. Tests run a few of the filter combinations that a page
// offers, so serving the logged queries is not enough.

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "suggest/datastore/review.h"

namespace dowser::datastore {

// For each declared index, its duties: what it serves alone, in each ordering that a known query
// has. Any combination of equalities that the file serves in such an ordering is a merge join of
// duties, so it stays served for as long as they are all surely met.
std::vector<std::vector<IndexNeed>> DutiesOf(const Review& review);

// Tells what else the indexes that a change removes could have served.
class LossLister {
 public:
  // The change leaves the indexes of `after` that are not marked in `absent`, which may be empty.
  // It keeps references to both planners.
  LossLister(const Planner& before, const Planner& after, std::vector<bool> absent = {})
      : before_(before), after_(after), absent_(std::move(absent)) {}

  // The queries that `removed` served and that are no longer served, as GQL. Filters in square
  // brackets are those that a merge join with other indexes could add, in any combination.
  std::vector<std::string> LostWith(const Index& removed);

 private:
  using Names = std::vector<std::string>;

  bool IsLost(const QueryShape& query, const Index& removed) const;
  const std::vector<Names>& MergeableEqualities(const IndexNeed& need);

  const Planner& before_;
  const Planner& after_;
  std::vector<bool> absent_;
  std::map<IndexNeed, std::vector<Names>> mergeable_;  // By needs without their equalities.
};

}  // namespace dowser::datastore

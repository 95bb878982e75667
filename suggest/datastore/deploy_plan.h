#pragma once

// How to bring a changed index file to production. Every command, report and page takes it from
// here.

#include <string>
#include <vector>

#include "suggest/datastore/databases.h"
#include "suggest/index_file/index_document.h"

namespace dowser::datastore {

struct DeployPlan {
  // One shell command, perhaps of several lines, in which no step runs unless those before it have
  // succeeded. Indexes are deleted only once all that the file declares are ready. Empty
  // if production is known to be up to date.
  std::string command;
  std::string caution;  // What to know before running it; may be empty.
};

// Deploys `document`, once `added` and `removed` have been changed in it, to the databases of their
// kinds; or to all of them, if both are empty.
DeployPlan PlanDeployment(const IndexDocument& document, const Databases& databases,
                          const std::vector<Index>& added, const std::vector<Index>& removed);

// The same, for a change to `document` that is still to be made.
DeployPlan PlanDeployment(const IndexDocument& document, const Databases& databases,
                          const IndexChange& change);

}  // namespace dowser::datastore

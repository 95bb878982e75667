#pragma once

// A change to the index file that the console shows, and then writes.

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "suggest/datastore/suggestion.h"
#include "suggest/evidence.h"

namespace dowser::server {

struct ProposalAims {
  datastore::SuggestionOptions options;
  std::string finding;  // The id of the one finding to fix. If given, `options` do not count.
};

struct Proposal {
  datastore::IndexChange change;
  datastore::IndexDocument edited;
  std::vector<std::string> reasons;
};

// NOT_FOUND if there is no such finding, or it has no fix in the index file.
absl::StatusOr<Proposal> Propose(const datastore::IndexDocument& document, const Evidence& evidence,
                                 const ProposalAims& aims);

}  // namespace dowser::server

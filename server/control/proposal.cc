#include "server/control/proposal.h"

#include <algorithm>
#include <utility>

#include "base/status_macros.h"
#include "suggest/datastore/suggestion_text.h"

namespace dowser::server {
namespace {

// All copies of what the fix removes; or only the later copy, if the finding stands at one.
std::vector<size_t> PositionsRemovedBy(const Finding& finding,
                                       const datastore::IndexDocument& document) {
  std::vector<size_t> removed;
  for (const datastore::Index& index : finding.fix.removed) {
    const datastore::Index deployed = AsDeployed(index);
    const size_t before = removed.size();
    for (size_t position = 0; position < document.indexes.size(); ++position) {
      if (AsDeployed(document.indexes[position]) != deployed) continue;
      const bool is_copy = removed.size() > before;
      if (is_copy && document.entries[position].line == finding.location.line) return {position};
      removed.push_back(position);
    }
  }
  std::ranges::sort(removed);
  return removed;
}

absl::StatusOr<Proposal> ProposeFix(const datastore::IndexDocument& document,
                                    const Evidence& evidence, const std::string& id) {
  for (const Finding& finding : CollectFindings(evidence, document)) {
    if (IdOf(finding) != id) continue;
    datastore::IndexChange change{.remove = PositionsRemovedBy(finding, document),
                                  .add = finding.fix.added};
    if (change.empty()) return absl::NotFoundError("this finding has no fix in the index file");
    ASSIGN_OR_RETURN(datastore::IndexDocument edited, Edited(document, change));
    return Proposal{std::move(change), std::move(edited), {finding.message}};
  }
  return absl::NotFoundError("this finding is no longer reported");
}

}  // namespace

absl::StatusOr<Proposal> Propose(const datastore::IndexDocument& document, const Evidence& evidence,
                                 const ProposalAims& aims) {
  if (!aims.finding.empty()) return ProposeFix(document, evidence, aims.finding);
  const datastore::Review review(document, evidence.datastore);
  ASSIGN_OR_RETURN(const datastore::Suggestion suggestion, Suggest(review, aims.options));
  ASSIGN_OR_RETURN(datastore::IndexDocument edited, Edited(document, suggestion.change));
  return Proposal{suggestion.change, std::move(edited),
                  ExplainSuggestion(review, suggestion, aims.options)};
}

}  // namespace dowser::server

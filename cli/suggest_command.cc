#include "cli/advice_io.h"
#include "cli/messages.h"
#include "suggest/datastore/findings.h"
#include "suggest/datastore/suggestion_text.h"
#include "suggest/status_macros.h"
#include "suggest/text.h"

namespace dowser::cli {
namespace {

void SayHowToDeploy(const std::string& file, const datastore::IndexChange& change) {
  std::string message = "wrote " + Printable(file) + "; to deploy:";
  if (!change.add.empty())
    message += "\n    " + Printable(datastore::DeployCommand(file, "create"));
  if (!change.add.empty() && !change.remove.empty())
    message += "\n  and, once the new indexes are built:";
  if (!change.remove.empty())
    message += "\n    " + Printable(datastore::DeployCommand(file, "cleanup"));
  Say(message);
}

}  // namespace

absl::StatusOr<int> RunSuggest(const SuggestOptions& options) {
  ASSIGN_OR_RETURN(persistence::IndexFile file, OpenIndexFile(options.advice.index_file));
  ASSIGN_OR_RETURN(const Evidence evidence, LoadEvidence(options.advice));

  std::vector<std::string> reasons;
  std::string result;
  const auto decide =
      [&](const datastore::IndexDocument& document) -> absl::StatusOr<datastore::IndexChange> {
    const datastore::Review review(document, evidence.datastore);
    const datastore::SuggestionOptions aims{options.minimal, options.prune};
    ASSIGN_OR_RETURN(datastore::Suggestion suggestion, Suggest(review, aims));
    reasons = ExplainSuggestion(review, suggestion, aims);
    ASSIGN_OR_RETURN(const datastore::IndexDocument edited, Edited(document, suggestion.change));
    ASSIGN_OR_RETURN(result, Converted(edited, options.format));
    return std::move(suggestion.change);
  };
  ASSIGN_OR_RETURN(const datastore::IndexChange change,
                   options.write ? file.Update(decide) : decide(*file.document()));

  RETURN_IF_ERROR(PrintResult(result));
  for (const std::string& reason : reasons) Say(reason);
  if (change.empty()) return kExitOk;
  if (options.write) {
    SayHowToDeploy(options.advice.index_file, change);
  } else {
    Say("--write makes this change to " + Printable(options.advice.index_file));
  }
  return kExitOk;
}

}  // namespace dowser::cli

#include <boost/filesystem/operations.hpp>

#include "base/messages.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/commands/advice_io.h"
#include "cli/exit_status.h"
#include "suggest/datastore/deploy_plan.h"
#include "suggest/datastore/quota.h"
#include "suggest/datastore/suggestion_text.h"
#include "suggest/dynamodb/suggestion.h"
#include "suggest/dynamodb/table_templates.h"

namespace dowser::cli {
namespace {

void SayHowToDeploy(const std::string& file, const datastore::DeployPlan& plan) {
  std::string message = "wrote " + Printable(file) + "; to deploy, run this as one command:";
  for (const TextLine& line : SplitLines(plan.command)) {
    message += "\n    " + std::string(line.indent, ' ') + Printable(line.content);
  }
  Say(message);
  if (!plan.caution.empty()) Say("caution: " + plan.caution);
}

// Returns the text in the format asked for.
std::string SuggestForDynamoDb(const SuggestOptions& options, const Evidence& evidence) {
  const dynamodb::Suggestion suggestion =
      Suggest(evidence.dynamodb, evidence.settings, {options.minimal, options.prune});
  for (const std::string& reason : suggestion.reasons) Say(Printable(reason));
  if (options.format == "cloudformation") return ToCloudFormation(suggestion.changes);
  if (options.format == "terraform") return ToTerraform(suggestion.changes);
  return ToUpdateTable(suggestion.changes).Pretty();
}

// `appendix` is printed after the index file.
absl::StatusOr<int> SuggestForDatastore(const SuggestOptions& options, const Evidence& evidence,
                                        std::string_view appendix) {
  ASSIGN_OR_RETURN(persistence::IndexFile file, OpenIndexFile(options.advice.index_file));
  std::vector<std::string> reasons;
  std::string result;
  datastore::DeployPlan deployment;
  const datastore::Databases& databases = evidence.datastore.databases;
  const auto decide =
      [&](const datastore::IndexDocument& document) -> absl::StatusOr<datastore::IndexChange> {
    const datastore::Review review(document, evidence.datastore);
    const datastore::SuggestionOptions aims{options.minimal, options.prune};
    ASSIGN_OR_RETURN(datastore::Suggestion suggestion, Suggest(review, aims));
    reasons = ExplainSuggestion(review, suggestion, aims);
    if (auto warning = QuotaWarning(suggestion.planner.indexes(), evidence.settings.index_quota)) {
      reasons.push_back(*std::move(warning));
    }
    ASSIGN_OR_RETURN(const datastore::IndexDocument edited, Edited(document, suggestion.change));
    ASSIGN_OR_RETURN(result, Converted(edited, options.format, databases));
    deployment = PlanDeployment(document, databases, suggestion.change);
    return std::move(suggestion.change);
  };
  ASSIGN_OR_RETURN(const datastore::IndexChange change,
                   options.write ? file.Update(decide) : decide(*file.document()));

  RETURN_IF_ERROR(PrintResult(result.append(appendix)));
  for (const std::string& reason : reasons) Say(reason);
  if (change.empty()) return kExitOk;
  if (options.write && deployment.command.empty()) {
    Say("wrote " + Printable(options.advice.index_file) + "; production needs no change");
  } else if (options.write) {
    SayHowToDeploy(options.advice.index_file, deployment);
  } else {
    Say("--write makes this change to " + Printable(options.advice.index_file));
  }
  return kExitOk;
}

}  // namespace

absl::StatusOr<int> RunSuggest(const SuggestOptions& options) {
  ASSIGN_OR_RETURN(const Evidence evidence, LoadEvidence(options.advice));
  const std::string& format = options.format;
  const bool has_tables = !evidence.dynamodb.empty();
  boost::system::error_code ignored;
  const bool has_only_tables =
      evidence.IsOnlyDynamoDb() && !boost::filesystem::exists(options.advice.index_file, ignored);
  if (format == "cloudformation" || format == "update-table" ||
      (has_only_tables && (format.empty() || format == "terraform"))) {
    if (options.write) {
      return absl::InvalidArgumentError(
          "--write changes only a Datastore index file; DynamoDB's changes are printed");
    }
    RETURN_IF_ERROR(PrintResult(SuggestForDynamoDb(options, evidence)));
    return kExitOk;
  }
  if (has_tables && format == "terraform") {
    return SuggestForDatastore(options, evidence, "\n" + SuggestForDynamoDb(options, evidence));
  }
  if (has_tables) Say("for the DynamoDB tables, give --format update-table or cloudformation");
  return SuggestForDatastore(options, evidence, "");
}

}  // namespace dowser::cli

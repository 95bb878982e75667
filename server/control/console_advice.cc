// The part of ConsoleBackend that rests on the shape log and the index file.

#include <utility>

#include "base/status_macros.h"
#include "emulator/datastore/gql_shape.h"
#include "observe/datastore/records.h"
#include "server/control/console_backend.h"
#include "suggest/datastore/deploy_plan.h"
#include "suggest/datastore/explanation.h"
#include "suggest/datastore/json_forms.h"
#include "suggest/datastore/suggestion_text.h"
#include "suggest/datastore/write_cost.h"
#include "suggest/index_file/terraform.h"

namespace dowser::server {
namespace {

JsonText DeclaredIndexJson(const datastore::Review& review, size_t position) {
  const datastore::Index& index = review.index(position);
  const datastore::WriteCost cost = CostOf(index, review.workload.SizesOf(index.kind));
  const auto kind = review.workload.kinds.find(index.kind);
  int64_t uses = 0;
  for (const size_t user : review.users[position]) uses += review.queries[user].stats->count;
  return JsonText::Object(
      {{"index", ToJson(index)},
       {"line", review.document.entries[position].line},
       {"kept", static_cast<bool>(review.kept[position])},
       {"shapes", review.users[position].size()},
       {"uses", uses},
       {"writes", kind == review.workload.kinds.end() ? 0 : kind->second.writes},
       {"entries_per_write", cost.entries},
       {"exploding", cost.exploding != nullptr}});
}

struct Proposal {
  datastore::IndexChange change;
  datastore::IndexDocument edited;
  std::vector<std::string> reasons;
};

absl::StatusOr<Proposal> Propose(const datastore::IndexDocument& document,
                                 const datastore::Workload& workload,
                                 datastore::SuggestionOptions options) {
  const datastore::Review review(document, workload);
  ASSIGN_OR_RETURN(const datastore::Suggestion suggestion, Suggest(review, options));
  ASSIGN_OR_RETURN(datastore::IndexDocument edited, Edited(document, suggestion.change));
  return Proposal{suggestion.change, std::move(edited),
                  ExplainSuggestion(review, suggestion, options)};
}

}  // namespace

ConsoleBackend::Json ConsoleBackend::Indexes() {
  ASSIGN_OR_RETURN(const datastore::Workload workload,
                   observe::ReadDatastoreWorkload(log_.Records()));
  const persistence::IndexFile::Document document = keeper_.CurrentDocument();
  const datastore::Review review(*document, workload);
  std::vector<JsonText> indexes;
  indexes.reserve(document->indexes.size());
  for (size_t position = 0; position < document->indexes.size(); ++position) {
    indexes.push_back(DeclaredIndexJson(review, position));
  }
  return JsonText::Object({{"file", options_.index_file},
                           {"problem", std::string(keeper_.file_status().message())},
                           {"indexes", JsonText::Array(indexes)}})
      .text();
}

ConsoleBackend::Json ConsoleBackend::ExplainGql(std::string_view text) {
  ASSIGN_OR_RETURN(const datastore::QueryShape shape, datastore::ShapeOfGql(text));
  return ExplainAsJson(shape, *keeper_.CurrentDocument()).text();
}

ConsoleBackend::Json ConsoleBackend::Suggestion(datastore::SuggestionOptions options) {
  ASSIGN_OR_RETURN(const datastore::Workload workload,
                   observe::ReadDatastoreWorkload(log_.Records()));
  const persistence::IndexFile::Document document = keeper_.CurrentDocument();
  RETURN_IF_ERROR(keeper_.file_status());
  ASSIGN_OR_RETURN(const Proposal proposal, Propose(*document, workload, options));
  const datastore::DeployPlan deployment =
      PlanDeployment(*document, workload.databases, proposal.change);
  JsonText::Members members = {{"file", options_.index_file},
                               {"minimal", options.minimal},
                               {"prune", options.prune},
                               {"before", document->text},
                               {"after", proposal.edited.text},
                               {"reasons", JsonText::Array(proposal.reasons)},
                               {"commands", JsonText::Array({deployment.command})},
                               {"caution", deployment.caution}};
  if (const absl::StatusOr<std::string> terraform =
          ToTerraform(proposal.edited.indexes, workload.databases);
      terraform.ok() && !proposal.edited.indexes.empty()) {
    members.emplace_back("terraform", *terraform);
  }
  return JsonText::Object(members).text();
}

absl::Status ConsoleBackend::Apply(datastore::SuggestionOptions options,
                                   const web::IndexFileEdit& seen) {
  ASSIGN_OR_RETURN(const datastore::Workload workload,
                   observe::ReadDatastoreWorkload(log_.Records()));
  std::string_view outdated;
  RETURN_IF_ERROR(keeper_.EditFile(
      [&](const datastore::IndexDocument& now) -> absl::StatusOr<datastore::IndexChange> {
        ASSIGN_OR_RETURN(Proposal proposal, Propose(now, workload, options));
        outdated = now.text != seen.before              ? " has changed since this diff was made"
                   : proposal.edited.text != seen.after ? " needs another change, after new queries"
                                                        : "";
        return outdated.empty() ? std::move(proposal.change) : datastore::IndexChange{};
      }));
  if (outdated.empty()) return absl::OkStatus();
  return absl::AbortedError(options_.index_file + std::string(outdated) + "; nothing was written");
}

}  // namespace dowser::server

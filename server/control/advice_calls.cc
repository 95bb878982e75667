#include <utility>

#include "base/status_macros.h"
#include "emulator/datastore/gql_shape.h"
#include "persistence/evidence.h"
#include "persistence/silences.h"
#include "server/control/calls.h"
#include "server/control/proposal.h"
#include "server/control/shape_list.h"
#include "suggest/datastore/deploy_plan.h"
#include "suggest/datastore/explanation.h"
#include "suggest/datastore/json_forms.h"
#include "suggest/datastore/source_review.h"
#include "suggest/datastore/write_cost.h"
#include "suggest/index_file/terraform.h"
#include "suggest/reports/chart_report.h"
#include "suggest/reports/report.h"

namespace dowser::server::calls {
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
       {"in_doubt", review.fixed[position] && !review.kept[position]},
       {"shapes", review.users[position].size()},
       {"uses", uses},
       {"writes", kind == review.workload.kinds.end() ? 0 : kind->second.writes},
       {"entries_per_write", cost.entries},
       {"exploding", cost.exploding != nullptr}});
}

// The log and the index file as they are now. Any thread may read them.
struct Basis {
  std::shared_ptr<const observe::LogRecords> records;
  persistence::IndexFile::Document document;
  LastScan::Survey source;  // Null unless the call asks for it.
};

absl::StatusOr<Basis> BasisOf(ControlCall& call) {
  Recording& recording = call.parts.recording;
  Basis basis{recording.log().Records(), recording.keeper().CurrentDocument()};
  const bool with_source = call.arguments.Flag("source");
  RETURN_IF_ERROR(call.arguments.status());
  if (!with_source) return basis;
  basis.source = call.parts.last_scan->Get();
  if (basis.source == nullptr) return absl::FailedPreconditionError("scan the source first");
  return basis;
}

absl::StatusOr<Evidence> EvidenceOf(const Basis& basis) {
  ASSIGN_OR_RETURN(Evidence evidence, persistence::GatherEvidence(*basis.records));
  if (basis.source != nullptr) AddSource(*basis.source, evidence.datastore);
  return evidence;
}

Answer ReplyWithAdvice(ControlCall& call,
                       std::function<absl::StatusOr<std::string>(const Basis&)> advise) {
  constexpr size_t kRowsPerRecord = 20;  // Planning and describing one takes about as long.
  ASSIGN_OR_RETURN(const Basis basis, BasisOf(call));
  size_t records = basis.records->size() + basis.document->indexes.size();
  if (basis.source != nullptr) {
    for (const datastore::SourceQuery& query : basis.source->queries) records += query.forms.size();
  }
  const size_t rows = kRowsPerRecord * records;
  return call.ReplyComputed(rows, [basis, advise = std::move(advise)] { return advise(basis); });
}

ProposalAims ReadAims(Arguments& arguments) {
  return {.options = {.minimal = arguments.Flag("minimal"), .prune = arguments.Flag("prune")},
          .finding = arguments.TextOrEmpty("finding")};
}

absl::StatusOr<std::string> SuggestionJson(const Basis& basis, const ProposalAims& aims) {
  const persistence::IndexFile::Document& document = basis.document;
  ASSIGN_OR_RETURN(const Evidence evidence, EvidenceOf(basis));
  const datastore::Workload& workload = evidence.datastore;
  ASSIGN_OR_RETURN(const Proposal proposal, Propose(*document, evidence, aims));
  const datastore::DeployPlan deployment =
      PlanDeployment(*document, workload.databases, proposal.change);
  JsonText::Members members = {{"file", document->file},
                               {"minimal", aims.options.minimal},
                               {"prune", aims.options.prune},
                               {"finding", aims.finding},
                               {"source", basis.source != nullptr},
                               {"added", proposal.change.add.size()},
                               {"removed", proposal.change.remove.size()},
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

}  // namespace

Answer Report(ControlCall& call) {
  return ReplyWithAdvice(call, [](const Basis& basis) -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(const Evidence evidence, EvidenceOf(basis));
    return JsonReport(CollectFindings(evidence, *basis.document));
  });
}

Answer Shapes(ControlCall& call) {
  const datastore::DeclaredIndexes declared = call.parts.recording.keeper().Declared();
  return ReplyWithAdvice(call, [declared](const Basis& basis) -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(const Evidence evidence, EvidenceOf(basis));
    return ListShapes(evidence, *declared);
  });
}

Answer Patterns(ControlCall& call) {
  return ReplyWithAdvice(call, [](const Basis& basis) -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(const Evidence evidence, persistence::GatherEvidence(*basis.records));
    return ChartAsJson(ChartOf(evidence.dynamodb, evidence.settings.prices));
  });
}

Answer Indexes(ControlCall& call) {
  IndexKeeper& keeper = call.parts.recording.keeper();
  const std::string problem(keeper.FileStatus().message());
  return ReplyWithAdvice(call, [problem](const Basis& basis) -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(const Evidence evidence, EvidenceOf(basis));
    const datastore::Review review(*basis.document, evidence.datastore);
    std::vector<JsonText> indexes;
    indexes.reserve(basis.document->indexes.size());
    for (size_t position = 0; position < basis.document->indexes.size(); ++position) {
      indexes.push_back(DeclaredIndexJson(review, position));
    }
    return JsonText::Object({{"file", basis.document->file},
                             {"problem", problem},
                             {"indexes", JsonText::Array(indexes)}})
        .text();
  });
}

Answer Explain(ControlCall& call) {
  const std::string gql = call.arguments.TextOrEmpty("gql");
  const std::string partiql = call.arguments.TextOrEmpty("partiql");
  if (partiql.empty() == gql.empty()) {
    return absl::InvalidArgumentError("give one statement, in UTF-8, as `gql` or as `partiql`");
  }
  if (gql.empty()) return ExplainPartiql(call, partiql);
  ASSIGN_OR_RETURN(const datastore::QueryShape shape, datastore::ShapeOfGql(gql));
  return call.ReplyJsonText(ExplainAsJson(shape, *call.parts.recording.keeper().CurrentDocument()));
}

Answer Suggestion(ControlCall& call) {
  const ProposalAims aims = ReadAims(call.arguments);
  RETURN_IF_ERROR(call.arguments.status());
  RETURN_IF_ERROR(call.parts.recording.keeper().FileStatus());
  return ReplyWithAdvice(call, [aims](const Basis& basis) { return SuggestionJson(basis, aims); });
}

// Leaves the file untouched unless the suggestion is still exactly the one that the user has seen.
Answer ApplySuggestion(ControlCall& call) {
  const ProposalAims aims = ReadAims(call.arguments);
  if (!call.arguments.Has("before") || !call.arguments.Has("after"))
    call.arguments.Fail("give the `minimal`, `prune`, `before` and `after` of a suggestion");
  const std::string before = call.arguments.TextOrEmpty("before");
  const std::string after = call.arguments.TextOrEmpty("after");
  RETURN_IF_ERROR(call.arguments.status());

  ASSIGN_OR_RETURN(const Basis basis, BasisOf(call));
  ASSIGN_OR_RETURN(const Evidence evidence, EvidenceOf(basis));
  std::string_view outdated;
  RETURN_IF_ERROR(call.parts.recording.keeper().EditFile(
      [&](const datastore::IndexDocument& now) -> absl::StatusOr<datastore::IndexChange> {
        ASSIGN_OR_RETURN(Proposal proposal, Propose(now, evidence, aims));
        outdated = now.text != before              ? " has changed since this diff was made"
                   : proposal.edited.text != after ? " needs another change, after new queries"
                                                   : "";
        return outdated.empty() ? std::move(proposal.change) : datastore::IndexChange{};
      }));
  if (outdated.empty()) return call.ReplyJson({});
  return absl::AbortedError(call.parts.options.indexes.index_file + std::string(outdated) +
                            "; nothing was written");
}

Answer AddSilence(ControlCall& call) {
  Arguments& arguments = call.arguments;
  const Silence silence{.rule = arguments.Text("rule"),
                        .subject = arguments.Text("subject"),
                        .id = arguments.Text("id")};
  const std::string reason = arguments.Text("reason");
  if (silence.rule.empty()) arguments.Fail("\"rule\" is required.");
  RETURN_IF_ERROR(arguments.Check());
  ASSIGN_OR_RETURN(const std::string file, persistence::WriteSilence(silence, reason));
  return call.ReplyJson({{"file", file}});
}

}  // namespace dowser::server::calls

#include "suggest/dynamodb/suggestion.h"

#include <algorithm>

#include "absl/strings/str_format.h"

namespace dowser::dynamodb {
namespace {

// Why the advice is not taken; empty if it is.
std::string_view Objection(const Advice& advice, const TableWorkload& table,
                           SuggestionOptions options) {
  const Rule* rule = advice.finding.rule;
  if (advice.doubtful) return "the log does not show that it pays";
  if (rule == &kNeedsIndex || rule == &kSparseIndex || rule == &kFullScan) return "";
  if (rule != &kUnusedIndex) return options.minimal ? "" : "--minimal takes it";
  const auto is_read = [](const auto& entry) { return entry.first.is_read(); };
  if (std::ranges::none_of(table.patterns, is_read)) return "the log has no read of the table";
  return options.prune ? "" : "--prune takes it";
}

}  // namespace

Suggestion Suggest(const Workload& workload, const AdviceSettings& settings,
                   SuggestionOptions options) {
  Suggestion suggestion;
  for (const Advice& advice : Advise(workload, settings)) {
    const Finding& finding = advice.finding;
    if (advice.change.empty() || IsSilenced(settings, finding)) continue;
    const std::string_view objection = Objection(advice, workload.at(finding.subject), options);
    if (!objection.empty()) {
      suggestion.reasons.push_back(absl::StrFormat("%s: left out the fix of %s for %s; %s",
                                                   finding.subject, finding.rule->name,
                                                   finding.topic, objection));
      continue;
    }
    suggestion.reasons.push_back(
        absl::StrFormat("%s: %s: %s", finding.subject, finding.message, finding.fix.advice));
    if (suggestion.changes.empty() || suggestion.changes.back().table.name != finding.subject) {
      suggestion.changes.push_back(
          {.table = advice.change.table, .setting = advice.change.setting});
    }
    TableChange& change = suggestion.changes.back();
    // The fixes of several entity types may share a new index.
    for (const IndexDefinition& index : advice.change.create) {
      if (std::ranges::count(change.create, index) == 0) change.create.push_back(index);
    }
    std::ranges::copy(advice.change.remove, std::back_inserter(change.remove));
  }
  if (suggestion.changes.empty()) suggestion.reasons.emplace_back("no DynamoDB index to change");
  return suggestion;
}

}  // namespace dowser::dynamodb

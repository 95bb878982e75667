#include "suggest/evidence.h"

#include <algorithm>
#include <array>
#include <map>

#include "suggest/datastore/review_findings.h"
#include "suggest/dynamodb/table_advice.h"

namespace dowser {
namespace {

constexpr std::array kRulesOnWrites = {&datastore::kUnindexedFilter, &datastore::kMixedTypes,
                                       &datastore::kSequentialHotspot,
                                       &datastore::kUnqueriedProperty};

// By subject, and by the text with which a finding lists the query.
using StatsOfQueries =
    std::multimap<std::pair<std::string, std::string>, const datastore::QueryStats*>;

// Only of those that have an origin, unless there is evidence from production.
StatsOfQueries ListQueries(const Evidence& evidence) {
  StatsOfQueries listed;
  for (const auto& [shape, stats] : evidence.datastore.queries) {
    if (!stats.origins.empty() || !evidence.from_production.empty())
      listed.emplace(std::pair(shape.kind, ToGql(shape)), &stats);
  }
  return listed;
}

std::vector<const datastore::QueryStats*> StatsBehind(const Finding& finding,
                                                      const StatsOfQueries& listed) {
  std::vector<const datastore::QueryStats*> found;
  for (const std::string& query : finding.queries) {
    for (auto [at, end] = listed.equal_range({finding.subject, query}); at != end; ++at)
      found.push_back(at->second);
  }
  return found;
}

// A finding about a table that no request explains stands at the table's definition.
void AddOrigins(const Evidence& evidence, const StatsOfQueries& listed,
                std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    for (const datastore::QueryStats* stats : StatsBehind(finding, listed))
      finding.origins.insert(finding.origins.end(), stats->origins.begin(), stats->origins.end());
    const auto kind = evidence.datastore.kinds.find(finding.subject);
    if (std::ranges::count(kRulesOnWrites, finding.rule) > 0 &&
        kind != evidence.datastore.kinds.end())
      finding.origins.insert(finding.origins.end(), kind->second.origins.begin(),
                             kind->second.origins.end());
    const auto table = evidence.dynamodb.find(finding.subject);
    const bool is_placed = std::ranges::any_of(finding.origins, &Origin::line);
    if (!is_placed && finding.rule->api == "dynamodb" && table != evidence.dynamodb.end()) {
      for (const Origin& origin : table->second.origins)
        finding.origins.push_back({origin.file, origin.line});
    }
    KeepMostTelling(finding.origins);
  }
}

// Beside evidence from production, each finding says what it rests on.
void AddProvenance(const Evidence& evidence, const StatsOfQueries& listed,
                   std::vector<Finding>& findings) {
  if (evidence.from_production.empty()) return;
  int64_t last_run = 0;
  for (const auto& [shape, stats] : evidence.datastore.queries) {
    if (stats.source != datastore::Source::kProduction)
      last_run = std::max(last_run, stats.last_seen);
  }
  for (Finding& finding : findings) {
    std::map<std::string, Provenance> latest;
    for (const datastore::QueryStats* stats : StatsBehind(finding, listed)) {
      const Provenance source =
          stats->source == datastore::Source::kProduction
              ? evidence.datastore.audit_log
              : Provenance{std::string(Name(stats->source)), "", stats->last_seen};
      latest[source.what] = std::max(latest[source.what], source);
    }
    for (const auto& [what, source] : latest) finding.rests_on.insert(source);
    const auto table = evidence.from_production.find(finding.subject);
    if (finding.rule->api == "dynamodb" && table != evidence.from_production.end())
      finding.rests_on.insert(table->second.begin(), table->second.end());
    if (finding.rests_on.empty()) finding.rests_on.insert({"the project alone", "", last_run});
  }
}

}  // namespace

void LeaveOutTestOnly(Evidence& evidence) {
  const AdviceSettings& settings = evidence.settings;
  if (settings.test_only.empty()) return;
  const auto has_test_only_name = [&](const auto& entry) {
    return settings.IsTestOnly(entry.first);
  };
  std::erase_if(evidence.datastore.queries,
                [&](const auto& entry) { return settings.IsTestOnly(entry.first.kind); });
  std::erase_if(evidence.datastore.kinds, has_test_only_name);
  std::erase_if(evidence.dynamodb, has_test_only_name);
}

std::vector<Finding> CollectFindings(const Evidence& evidence,
                                     const datastore::IndexDocument& indexes) {
  std::vector<Finding> findings =
      FindFaults(datastore::Review(indexes, evidence.datastore), evidence.settings);
  for (dynamodb::Advice& advice : Advise(evidence.dynamodb, evidence.settings)) {
    findings.push_back(std::move(advice.finding));
  }
  SiftFindings(evidence.settings, findings);
  const StatsOfQueries listed = ListQueries(evidence);
  AddOrigins(evidence, listed, findings);
  AddProvenance(evidence, listed, findings);
  return findings;
}

}  // namespace dowser

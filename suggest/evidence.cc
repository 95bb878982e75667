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
using OriginsOfQueries =
    std::multimap<std::pair<std::string, std::string>, const std::vector<Origin>*>;

OriginsOfQueries ListOriginsOfQueries(const Evidence& evidence) {
  OriginsOfQueries known;
  for (const auto& [shape, stats] : evidence.datastore.queries) {
    if (!stats.origins.empty()) known.emplace(std::pair(shape.kind, ToGql(shape)), &stats.origins);
  }
  return known;
}

// A finding about a table that no request explains stands at the table's definition.
void AddOrigins(const Evidence& evidence, std::vector<Finding>& findings) {
  const OriginsOfQueries known = ListOriginsOfQueries(evidence);
  for (Finding& finding : findings) {
    for (const std::string& query : finding.queries) {
      for (auto [at, end] = known.equal_range({finding.subject, query}); at != end; ++at)
        finding.origins.insert(finding.origins.end(), at->second->begin(), at->second->end());
    }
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
void AddProvenance(const Evidence& evidence, std::vector<Finding>& findings) {
  if (evidence.from_production.empty()) return;
  std::map<std::string, Provenance> by_query;
  int64_t last_run = 0;
  for (const auto& [shape, stats] : evidence.datastore.queries) {
    const bool is_audited = stats.source == datastore::Source::kProduction;
    by_query[ToGql(shape)] = is_audited
                                 ? evidence.datastore.audit_log
                                 : Provenance{std::string(Name(stats.source)), "", stats.last_seen};
    if (!is_audited) last_run = std::max(last_run, stats.last_seen);
  }
  for (Finding& finding : findings) {
    std::map<std::string, Provenance> latest;
    for (const std::string& query : finding.queries) {
      const auto found = by_query.find(query);
      if (found != by_query.end())
        latest[found->second.what] = std::max(latest[found->second.what], found->second);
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
  AddOrigins(evidence, findings);
  AddProvenance(evidence, findings);
  return findings;
}

}  // namespace dowser

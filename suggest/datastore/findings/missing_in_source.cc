#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "absl/strings/str_format.h"
#include "suggest/datastore/findings/finders.h"
#include "suggest/datastore/source_review.h"

namespace dowser::datastore {
namespace {

// What the queries on one line and kind lack.
struct LineInWant {
  const SourceQuery* first = nullptr;
  std::vector<std::string> queries;
  std::vector<Index> missing;
  Verdict verdict = Verdict::kServed;
  bool certain = true;
};

void ReportLine(Reporter& reporter, const LineInWant& line) {
  const bool disputed = line.verdict == Verdict::kDisputed;
  Finding& finding =
      reporter.Add({.rule = &kMissingIndex,
                    .subject = line.first->kind(),
                    .topic = Describe(line.missing),
                    .location = line.first->place,
                    .queries = line.queries,
                    .evidence = {{"count", 0}, {"certain", line.certain}, {"disputed", disputed}},
                    .fix = reporter.IndexFix(
                        line.certain ? kAddIndexAdvice : "if the app sends those forms, add this:",
                        line.missing),
                    .severity = Severity::kWarning,
                    .origins = {OriginAt(line.first->place)}});
  for (const Index& index : line.missing) finding.subtopics.push_back(Describe(index));
  finding.message = absl::StrFormat(
      "production %s refuse %s, which no test runs, for want of %s", disputed ? "may" : "would",
      line.certain ? "this query" : "some forms of this query", DescribeFirstFew(line.missing));
}

}  // namespace

void FindMissingInSource(Reporter& reporter) {
  const Review& review = reporter.review();
  // What a logged or listed query lacks has a finding already.
  std::set<std::pair<const SourceQuery*, Index>> reported;
  for (const PlannedQuery& query : review.queries) {
    if (query.stats->source == Source::kSourceCode || query.plan.missing.empty()) continue;
    for (const SourceQuery* origin : reporter.origins().Find(*query.shape)) {
      for (const Index& index : query.plan.missing) reported.emplace(origin, index);
    }
  }

  std::map<std::tuple<std::string, int, std::string>, LineInWant> lines;
  for (const SourceQuery& query : review.workload.source.queries) {
    if (query.foreign) continue;
    SourcePlan plan = PlanSourceQuery(query, review.planner);
    std::erase_if(plan.missing, [&](const Index& index) {
      return reported.contains({&query, index});
    });
    if (plan.missing.empty()) continue;
    LineInWant& line = lines[{query.place.file, query.place.line, query.kind()}];
    if (line.first == nullptr) line.first = &query;
    line.queries.push_back(query.gql);
    line.verdict = std::max(line.verdict, plan.verdict);
    line.certain &= query.certain();
    for (Index& index : plan.missing) {
      if (std::ranges::count(line.missing, index) == 0) line.missing.push_back(std::move(index));
    }
  }
  for (const auto& [place, line] : lines) ReportLine(reporter, line);
}

}  // namespace dowser::datastore

#include <algorithm>
#include <map>

#include "absl/strings/str_format.h"
#include "suggest/datastore/findings/finders.h"
#include "suggest/datastore/json_forms.h"
#include "suggest/datastore/source_review.h"
#include "suggest/datastore/write_cost.h"

namespace dowser::datastore {
namespace {

// How far the known queries reach among the indexes of one kind.
struct KindReach {
  int64_t shapes = 0;
  int64_t declared = 0;
  int64_t reached = 0;
  std::vector<size_t> unused;
};

void ReportUnused(Reporter& reporter, const std::string& kind, const KindReach& reach,
                  std::string_view witness) {
  const Review& review = reporter.review();
  Finding& finding = reporter.Add(
      {.rule = &kUnusedIndex, .subject = kind, .location = reporter.AtIndex(reach.unused[0])});
  std::vector<Index> indexes;
  int64_t entries = 0;
  for (const size_t position : reach.unused) {
    const Index& index = indexes.emplace_back(review.index(position));
    finding.subtopics.push_back(Describe(index));
    entries += CostOf(index, review.workload.SizesOf(kind)).entries;
  }
  finding.topic = Describe(indexes);
  finding.message = absl::StrFormat(
      "%s reached %d of the %s of %s, with %s; not reached: %s", witness, reach.reached,
      Counted(reach.declared, "index", "indexes"), kind,
      Counted(reach.shapes, "query shape", "query shapes"), DescribeFirstFew(indexes));
  finding.evidence = {{"indexes", ToJson(indexes)},
                      {"declared", reach.declared},
                      {"reached", reach.reached},
                      {"query_shapes", reach.shapes},
                      {"runs", review.workload.runs}};

  if (const auto survey = review.workload.surveyed.find(kind);
      survey != review.workload.surveyed.end()) {
    finding.cost = Reporter::CostOfEntries(entries);
    finding.fix = reporter.IndexFix(
        absl::StrFormat("%s has no query for these either, but another program may; remove them "
                        "once `--production` shows them idle, or mark them `# dowser: keep`",
                        Name(survey->second)),
        {}, indexes);
  } else {
    finding.fix = reporter.IndexFix(
        "leave them in place, as tests run few of an app's queries; test the rest, or list them "
        "with `--queries`");
  }
}

}  // namespace

void FindUnused(Reporter& reporter, const std::vector<bool>& settled) {
  const Review& review = reporter.review();
  if (review.queries.empty()) return;
  std::map<std::string, KindReach> kinds;
  bool only_tests = review.workload.source.empty();
  for (const PlannedQuery& query : review.queries) {
    ++kinds[query.shape->kind].shapes;
    only_tests &= query.stats->source == Source::kTests;
  }
  const std::vector<bool> in_source = SparedBySource(review.workload.source, review.planner);
  for (size_t position = 0; position < review.document.indexes.size(); ++position) {
    if (review.original[position] != position) continue;
    KindReach& reach = kinds[review.index(position).kind];
    ++reach.declared;
    const bool is_in_doubt = review.fixed[position] && !review.kept[position];
    if (!review.users[position].empty() || in_source[position] || is_in_doubt) ++reach.reached;
    if (review.IsUnused(position) && !settled[position]) reach.unused.push_back(position);
  }
  for (const auto& [kind, reach] : kinds) {
    if (reach.unused.empty()) continue;
    ReportUnused(reporter, kind, reach, only_tests ? Name(Source::kTests) : "the evidence");
  }
}

}  // namespace dowser::datastore

#include "suggest/dynamodb/scan_findings.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "suggest/dynamodb/entity_types.h"
#include "suggest/dynamodb/read_costs.h"
#include "suggest/dynamodb/read_fixes.h"

namespace dowser::dynamodb {
namespace {

// Reading all of a sparse index is what such an index is for.
bool ScansSparseIndex(const TableReview& review, const FilteredRead& read) {
  const IndexDefinition* index = review.table.FindIndex(read.pattern->index);
  return index != nullptr && !AlwaysWith(review.workload, {}, NamesOf(index->key.attributes)) &&
         FilteredOn(read).empty();
}

void FixWithoutKey(const TableReview& review, const FilteredRead& read, Advice& advice) {
  advice.finding.fix.advice =
      "if a request waits for this, store what it needs under one key and query that; a job that "
      "must see every item can follow the table's stream or read an export";
  Comparison logged{.before = {.reads = read.stats->units()}};
  std::optional<Comparison> at_scale;
  if (review.scale.items > 0)
    at_scale = {.before = {.reads = UnitsToExamine(review, read, review.scale.items)}};
  review.AddCosts(advice, logged, at_scale);
  const double bytes = 1024 * static_cast<double>(review.settings.large_collection_kb);
  const double items = std::ceil(Ratio(bytes, review.ItemBytes(*read.stats)));
  if (items == 0) return;
  advice.finding.evidence.emplace_back("break_even_items", items);
  absl::StrAppendFormat(&advice.finding.cost, "; from about %s, each Scan reads over %d KB",
                        Times(items, "item", "items"), review.settings.large_collection_kb);
}

}  // namespace

bool IsFromApp(const PatternStats& stats) {
  return std::ranges::any_of(stats.origins,
                             [](const Origin& origin) { return !origin.file.empty(); });
}

bool IsCleanUp(const PatternStats& stats) {
  double deleted = 0;
  for (const FollowUp& next : stats.follow_ups) {
    if (next.pattern.kind == AccessKind::kDelete) deleted += next.items;
  }
  return deleted > 0 && deleted >= 0.8 * stats.watched_items && !IsFromApp(stats);
}

std::string ReportFullScan(TableReview& review, const FilteredRead& read) {
  if (ScansSparseIndex(review, read)) return "";
  const AccessPattern& pattern = *read.pattern;
  const Names filtered = FilteredOn(read);
  std::string message = absl::StrFormat("a Scan%s reads the whole %s", ForTypes(read.types()),
                                        pattern.index.empty() ? "table" : "index " + pattern.index);
  if (!filtered.empty()) absl::StrAppendFormat(&message, " to filter on %s", Listed(filtered));
  Advice& advice = review.Report(kFullScan, read.types(), Describe(pattern),
                                 message + ", so its cost grows with every item");
  Cite(pattern, *read.stats, advice);

  const bool lists_type =
      !read.type_tests.empty() && !pattern.types.empty() && HasBuiltKeys(review.workload);
  const std::optional<BuiltKey> present = PresentKeyFor(review, read);
  bool pays = false;
  if (present) {
    pays = FixByPresentKey(review, read, *present, advice);
  } else if (!pattern.consistent && (lists_type || filtered.contains(read.order))) {
    pays = FixByNewKey(review, read, advice);
  } else {
    FixWithoutKey(review, read, advice);
  }
  // One page of a Scan with a limit costs the same at any size.
  const bool is_bounded = pattern.limited && pattern.filter.empty() && read.stats->later_pages == 0;
  if (review.scale.items == 0 || !ReadsMuch(review, read) || is_bounded) {
    advice.finding.severity = Severity::kNote;
  }
  advice.doubtful = !pays || advice.finding.severity == Severity::kNote;
  return present ? present->index.name : "";
}

}  // namespace dowser::dynamodb

// limit-before-filter.

#include <algorithm>

#include "absl/strings/str_format.h"
#include "suggest/dynamodb/index_plan.h"

namespace dowser::dynamodb {

void ReviewLimits(TableReview& review) {
  // A later page may hold other types than the first.
  std::set<AccessPattern> paged;
  for (const auto& [pattern, stats] : review.workload.patterns) {
    if (stats.later_pages > 0) paged.insert(pattern.WithoutTypes());
  }
  for (const auto& [pattern, stats] : review.workload.patterns) {
    if (!pattern.limited || pattern.filter.empty() || paged.contains(pattern.WithoutTypes()))
      continue;
    const FilteredRead read = Analyse(review, pattern, stats);
    Names filtered = FilteredOn(read);
    // Libraries add a test of the type to Queries that can meet no other.
    if (stats.items_returned == stats.items_read && (filtered.empty() || stats.items_read == 0))
      continue;
    if (filtered.empty()) filtered = read.type_tests;
    const bool was_cut = stats.short_pages > 0;
    Advice& advice = review.Report(
        kLimitBeforeFilter, read.types(), Describe(pattern),
        absl::StrFormat("the Limit of a read%s counts items before its filter on %s; %s",
                        ForTypes(read.types()), Listed(filtered),
                        was_cut ? "a page came back short and the next was never fetched, so "
                                  "matches are silently lost"
                                : "no test reached a second page, so check that the app fetches "
                                  "it, or matches are silently lost"));
    Cite(pattern, stats, advice);
    if (!was_cut) advice.finding.severity = Severity::kNote;
    advice.finding.fix.advice = absl::StrFormat(
        "pass LastEvaluatedKey as ExclusiveStartKey until there are enough matches or no key, or "
        "put %s into a key, so that the limit counts matches",
        Listed(filtered));
  }
}

}  // namespace dowser::dynamodb

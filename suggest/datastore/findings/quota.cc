#include <algorithm>

#include "absl/strings/str_format.h"
#include "suggest/datastore/findings/finders.h"
#include "suggest/datastore/quota.h"
#include "suggest/datastore/suggestion.h"

namespace dowser::datastore {

void FindOverQuota(Reporter& reporter) {
  const Review& review = reporter.review();
  const int64_t quota = reporter.settings().index_quota;
  const int64_t declared = CountAgainstQuota(review.document.indexes);
  const bool complete = review.undeclared_demands.empty() &&
                        std::ranges::all_of(review.queries, [](const PlannedQuery& query) {
                          return query.plan.missing.empty();
                        });
  // Fewer than the findings name, where they can be merged.
  const int64_t missing =
      complete ? 0 : Suggest(review, {}).value_or(Suggestion()).change.add.size();
  if (declared + missing <= quota) return;
  reporter.Add(
      {.rule = &kIndexQuota,
       .subject = FileName(review.document),
       .message = absl::StrFormat(
           "%d declared and %d missing composite indexes exceed the database's quota of %d",
           declared, missing, quota),
       .location = reporter.AtLine(0),
       .evidence = {{"declared", declared}, {"missing", missing}, {"quota", quota}},
       .fix = reporter.IndexFix(kQuotaAdvice)});
}

}  // namespace dowser::datastore

#include <algorithm>

#include "absl/strings/str_format.h"
#include "suggest/datastore/findings/finders.h"
#include "suggest/datastore/json_forms.h"

namespace dowser::datastore {
namespace {

// Of an index, over all the databases that have it.
struct Idleness {
  int64_t days = INT64_MAX;
  int64_t bytes = 0;
  bool was_used = false;
  bool is_known = false;  // Every one of them has figures.
  std::set<Provenance> sources;
};

Idleness IdlenessOf(const Index& index, const Deployments& deployments) {
  Idleness idleness;
  for (const auto& [database, deployment] : deployments) {
    const DeployedIndex* deployed = deployment.Find(index);
    if (deployed == nullptr) continue;
    if (!deployed->usage) return {};
    idleness.is_known = true;
    idleness.days = std::min(idleness.days, deployed->usage->DaysIdle());
    idleness.bytes += deployed->usage->bytes;
    idleness.was_used |= deployed->usage->last_used > 0;
    idleness.sources.insert({deployment.source, deployed->usage->source});
  }
  return idleness;
}

}  // namespace

void FindIdle(Reporter& reporter, std::vector<bool>& settled) {
  const Review& review = reporter.review();
  const Workload& workload = review.workload;
  for (size_t position = 0; position < review.document.indexes.size(); ++position) {
    const Index& index = review.index(position);
    const Idleness idleness = IdlenessOf(index, workload.databases.deployed);
    if (!idleness.is_known || settled[position]) continue;
    settled[position] = true;
    const bool is_too_soon = !idleness.was_used && idleness.days > 0 &&
                             idleness.days < workload.idle_days && review.users[position].empty() &&
                             !review.document.entries[position].keep;
    if (!is_too_soon && !review.IsUnused(position)) continue;
    Finding& finding = reporter.Add(
        {.rule = &kUnusedIndex,
         .subject = index.kind,
         .topic = Describe(index),
         .message = absl::StrFormat(
             "production has not used %s for %s, and no known query is sure to need it",
             Describe(index), Counted(idleness.days, "day", "days")),
         .location = reporter.AtIndex(position),
         .evidence = {{"indexes", ToJson(std::vector{index})},
                      {"idle_days", idleness.days},
                      {"bytes", idleness.bytes}},
         .cost = StorageCost(idleness.bytes),
         .rests_on = idleness.sources});
    if (is_too_soon) {
      finding.fix = reporter.IndexFix(
          absl::StrFormat("leave it in place until that is %d days", workload.idle_days));
    } else {
      finding.severity = Severity::kWarning;
      finding.fix = reporter.IndexFix("remove it, or mark it `# dowser: keep`", {}, {index});
    }
  }
}

}  // namespace dowser::datastore

// The rules about indexes that exist: unused-index, index-not-worth-it, narrow-projection and
// wide-projection.

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "suggest/dynamodb/table_review.h"

namespace dowser::dynamodb {
namespace {

// A change that saves less than this share is not worth a migration.
constexpr double kWorthwhileSaving = 0.1;

constexpr std::string_view kLocalIndexIsFixed =
    "a local index cannot be changed or deleted, so that takes a new table";

class IndexReviewer {
 public:
  IndexReviewer(TableReview& review, const IndexDefinition& index)
      : review_(review), workload_(review.workload), index_(index) {
    present_.writes = MeasuredWriteUnits(workload_, index.name);
    for (const auto& [pattern, stats] : workload_.patterns) {
      if (pattern.index != index.name) continue;
      reads_.emplace_back(&pattern, &stats);
      count_ += ReadCount(stats);
      present_.reads += stats.units();
    }
  }

  void Review() {
    if (reads_.empty()) return ReportUnused();
    if (!ReportNotWorthIt() && !ReportNarrow()) ReportWide();
  }

 private:
  Advice& Report(const Rule& rule, const std::string& message, double occurrences) {
    Advice& advice = review_.Report(rule, index_.name, message, occurrences);
    advice.finding.evidence.emplace_back("index", index_.name);
    for (const auto& [pattern, stats] : reads_)
      advice.finding.queries.push_back(Describe(*pattern));
    return advice;
  }

  void Remove(Advice& advice) const {
    if (index_.global) {
      advice.change.remove.push_back(index_.name);
    } else {
      absl::StrAppendFormat(&advice.finding.fix.advice, "; %s", kLocalIndexIsFixed);
    }
  }

  void ReportUnused() {
    if (present_.writes == 0) return;
    Advice& advice =
        Report(kUnusedIndex,
               absl::StrFormat("the index %s took %s, and no logged request read it", index_.name,
                               Times(present_.writes, "write unit", "write units")),
               review_.writes());
    advice.finding.fix.advice = "if production does not read it either, delete it";
    Remove(advice);
    review_.AddCosts(advice, {.before = present_});
  }

  // Whether each read names one of the table's item collections.
  bool ReadsWithinCollections() const {
    const AttributeUse partition{review_.table.key.attributes[0].name, "="};
    return std::ranges::all_of(reads_, [&](const auto& read) {
      return std::ranges::count(read.first->key, partition) > 0;
    });
  }

  // Returns whether the finding is firm enough to leave nothing else to say.
  bool ReportNotWorthIt() {
    if (!ReadsWithinCollections() || !review_.IsPattern(present_.writes)) return false;
    const double item_bytes = MeanEntryBytes(workload_, ModelOfTable(review_.table));
    Comparison logged{.before = present_};
    double bytes = 0;
    double weight = 0;  // The reads, a consistent one counting twice.
    for (const auto& [pattern, stats] : reads_) {
      if (stats->collections == 0) return false;
      const double scale = ReadCount(*stats) / stats->collections;
      logged.after.reads += scale * stats->collection_units;
      bytes += scale * stats->collection_bytes / count_;
      weight += ReadCount(*stats) * (pattern->consistent ? 2 : 1);
    }
    std::optional<Comparison> at_scale;
    if (review_.scale.collection_items > 0) {
      bytes = review_.scale.collection_items * item_bytes;
      at_scale = {present_, {.reads = weight * EventualReadUnits(bytes)}};
    }
    if (review_.IsLarge(bytes) || !review_.Pays(at_scale.value_or(logged))) return false;

    Advice& advice = Report(
        kIndexNotWorthIt,
        absl::StrFormat("every read of the index %s stays within one item collection of about %s "
                        "KB, which a filter would serve for less",
                        index_.name, Figure(bytes / 1024)),
        count_);
    advice.finding.fix.advice = absl::StrFormat(
        "query the table by %s, filter the results and sort them in the app; then delete the index",
        review_.table.key.attributes[0].name);
    Remove(advice);
    review_.AddCosts(advice, logged, at_scale);
    const double affordable_units = Ratio(review_.Dollars(present_), review_.Dollars({weight}));
    const double most_items = std::floor(Ratio(2 * affordable_units * 4096, item_bytes));
    advice.finding.evidence.emplace_back("break_even_items", most_items);
    absl::StrAppendFormat(&advice.finding.cost, "; the index pays from about %s in a collection",
                          Times(most_items, "item", "items"));
    // Tests' collections are small whatever production's are.
    if (!at_scale) advice.finding.severity = Severity::kNote;
    advice.doubtful = advice.finding.severity == Severity::kNote;
    return !advice.doubtful;
  }

  // What the index holds beside the table's keys, or null for everything.
  std::optional<Names> Held() const {
    if (index_.projection == ProjectionType::kAll) return std::nullopt;
    return Names(index_.included.begin(), index_.included.end());
  }

  Units UnitsWith(const IndexDefinition& replacement) const {
    const IndexModel model{replacement};
    Units units{.writes = PredictWriteUnits(workload_, model)};
    for (const auto& [pattern, stats] : reads_) {
      const double surplus = std::max(1.0, Ratio(stats->items_read, stats->items_returned));
      units.reads += (pattern->consistent ? 2 : 1) *
                     PredictReadUnits(workload_, model, *pattern, *stats, surplus);
    }
    return units;
  }

  // Returns whether a global index takes over.
  bool Replace(IndexDefinition replacement, Advice& advice) {
    const std::string projection = DescribeProjection(replacement);
    replacement.name += "-v2";
    const std::optional<std::string> name = review_.Create(std::move(replacement), advice);
    if (!name) return false;
    advice.finding.fix.advice = absl::StrFormat(
        "a projection cannot change: create %s with the same keys and %s, move the reads to it "
        "once it is active",
        *name, projection);
    if (index_.global) advice.finding.fix.advice += ", then delete " + index_.name;
    Remove(advice);
    return true;
  }

  struct Fetches {
    double reads = 0;
    double units = 0;  // Of the gets, which `present_` does not count.
    std::optional<Names> wanted = Names();
  };

  // A consistent get is left out: it wants what no global index can give.
  void AddGets(const PatternStats& stats, Fetches& fetches) const {
    const auto counts = [](const FollowUp& next) {
      return next.pattern.kind == AccessKind::kGet && !next.pattern.consistent && next.reads > 0;
    };
    double items = 0;
    for (const FollowUp& next : stats.follow_ups) items += counts(next) ? next.items : 0;
    if (2 * items < stats.watched_items) return;
    for (const FollowUp& next : stats.follow_ups) {
      if (!counts(next)) continue;
      fetches.reads += next.occurrences();
      fetches.units += next.units * Ratio(stats.items_returned, stats.watched_items);
      Widen(fetches.wanted, WantedBy(next.pattern));
    }
  }

  bool ReportNarrow() {
    Fetches fetches{.wanted = Held()};
    if (!fetches.wanted) return false;
    bool consistent = false;
    for (const auto& [pattern, stats] : reads_) {
      consistent |= pattern->consistent;
      AddGets(*stats, fetches);
      if (!pattern->fetches) continue;
      fetches.reads += ReadCount(*stats);
      Widen(fetches.wanted, WantedBy(*pattern));
    }
    IndexDefinition wider = index_;
    review_.Project(fetches.wanted, wider);
    Names missing;
    for (const std::string& name : fetches.wanted.value_or(Names())) {
      if (!review_.table.Projects(index_, name)) missing.insert(name);
    }
    if (fetches.reads < 2 || (fetches.wanted && missing.empty())) return false;

    Advice& advice = Report(kNarrowProjection,
                            absl::StrFormat("%s of the index %s went on to fetch %s from the table",
                                            Times(fetches.reads, "read", "reads"), index_.name,
                                            fetches.wanted ? Listed(missing) : "the whole items"),
                            fetches.reads);
    advice.finding.evidence.emplace_back(
        "attributes", fetches.wanted ? JsonText::Array(missing) : JsonText("ALL"));
    Comparison costs{{present_.reads + fetches.units, present_.writes}, UnitsWith(wider)};
    if (consistent) {
      advice.finding.evidence.emplace_back("obstacle", "the read is strongly consistent");
      advice.finding.fix.advice = absl::StrFormat(
          "project %s; the reads are strongly consistent, so no global index can take over, and %s",
          DescribeProjection(wider), kLocalIndexIsFixed);
    } else if (Replace(wider, advice) && !index_.global) {
      costs.after.writes += present_.writes;
    }
    review_.AddCosts(advice, costs);
    AddBreakEvenRatio(costs, advice);
    return true;
  }

  // For a fix that trades dearer writes for cheaper reads. The tests' own mix proves nothing.
  void AddBreakEvenRatio(const Comparison& costs, Advice& advice) const {
    const Prices& prices = review_.settings.prices;
    const double saved = (costs.before.reads - costs.after.reads) * prices.read_units;
    const double added = (costs.after.writes - costs.before.writes) * prices.write_units;
    if (saved > 0 && added > 0) {
      const double ratio = Ratio(added, review_.writes()) / (saved / count_);
      advice.finding.evidence.emplace_back("break_even_reads_per_write", ratio);
      absl::StrAppendFormat(&advice.finding.cost,
                            "; it pays from %s reads of the index for each write to the table",
                            Figure(ratio));
    }
    if (saved <= 0 || (review_.knows_rates() && !review_.Pays(costs))) {
      advice.finding.severity = Severity::kNote;
      advice.finding.message += "; a wider projection would cost more than that";
      advice.doubtful = true;
    }
  }

  void ReportWide() {
    std::optional<Names> wanted = Names();
    for (const auto& [pattern, stats] : reads_) {
      if (pattern->fetches) return;
      Widen(wanted, WantedBy(*pattern));
    }
    IndexDefinition narrower = index_;
    review_.Project(wanted, narrower);
    const double bytes = MeanEntryBytes(workload_, {index_});
    const double narrower_bytes = MeanEntryBytes(workload_, {narrower});
    if (narrower.projection == ProjectionType::kAll || narrower_bytes >= bytes) return;
    // Both sides are predictions, since the index may be younger than some of the writes.
    const Comparison costs{{present_.reads, PredictWriteUnits(workload_, {index_})},
                           UnitsWith(narrower)};
    if (review_.Dollars(costs.after) > (1 - kWorthwhileSaving) * review_.Dollars(costs.before)) {
      return;
    }
    Advice& advice = Report(
        kWideProjection,
        absl::StrFormat("the %s of the index %s need only %s: entries would shrink from %s to %s "
                        "bytes, and writes to other attributes would skip the index",
                        Times(count_, "read", "reads"), index_.name, DescribeProjection(narrower),
                        Figure(std::round(bytes)), Figure(std::round(narrower_bytes))),
        count_);
    advice.finding.evidence.emplace_back("attributes", JsonText::Array(narrower.included));
    advice.doubtful = !review_.IsPattern(count_);
    if (index_.global) {
      Replace(narrower, advice);
    } else {
      advice.finding.fix.advice =
          absl::StrFormat("project %s; %s", DescribeProjection(narrower), kLocalIndexIsFixed);
    }
    review_.AddCosts(advice, costs);
  }

  TableReview& review_;
  const TableWorkload& workload_;
  const IndexDefinition& index_;
  std::vector<std::pair<const AccessPattern*, const PatternStats*>> reads_;
  double count_ = 0;
  Units present_;
};

}  // namespace

void ReviewIndexes(TableReview& review, const Names& wanted) {
  for (const IndexDefinition& index : review.table.indexes) {
    if (!wanted.contains(index.name)) IndexReviewer(review, index).Review();
  }
}

}  // namespace dowser::dynamodb

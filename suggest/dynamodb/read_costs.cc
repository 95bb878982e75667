#include "suggest/dynamodb/read_costs.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "suggest/dynamodb/naming.h"

namespace dowser::dynamodb {
namespace {

class ReadPricer {
 public:
  ReadPricer(const TableReview& review, const ReadChange& change)
      : review_(review), change_(change), write_units_(AddedWriteUnits()) {}

  // With `items` where each read looks, or else as logged.
  Comparison CostsAt(std::optional<double> items) const {
    Comparison costs{.after = {.writes = write_units_}};
    for (const FilteredRead& read : change_.reads) {
      const PatternStats& stats = *read.stats;
      const double count = ReadCount(stats);
      const double matched =
          change_.is_exact ? 0 : ItemsMatched(review_, read, change_.model.index.key);
      double surplus = std::max(1.0, Ratio(matched, stats.items_returned));
      costs.before.reads += items ? UnitsToExamine(review_, read, *items) : stats.units();
      if (items && ResultsGrow(read)) surplus *= Ratio(*items * count, stats.items_read);
      const double units =
          PredictReadUnits(review_.workload, change_.model, *read.pattern, stats, surplus);
      costs.after.reads += (read.pattern->consistent ? 2 : 1) *
                           std::max(units, count * change_.queries * EventualReadUnits(0));
    }
    return costs;
  }

  // The fewest items from which the change pays, if it ever does.
  std::optional<double> BreakEven() const {
    double low = 0;
    double high = 1e12;
    if (!review_.Pays(CostsAt(high))) return std::nullopt;
    while (high - low > 1) {
      const double middle = std::floor((low + high) / 2);
      if (review_.Pays(CostsAt(middle))) {
        high = middle;
      } else {
        low = middle;
      }
    }
    return high;
  }

 private:
  double AddedWriteUnits() const {
    if (change_.exists) return 0;
    const FilteredRead& first = change_.reads[0];
    const double all = PredictWriteUnits(review_.workload, change_.model);
    if (first.rare_op != "=") return all;
    // Only the value's own counts tell which writes are to its items.
    const bool whole = change_.model.index.projection == ProjectionType::kAll;
    const double each = std::ceil(MeanEntryBytes(review_.workload, change_.model) / 1024);
    double units = 0;
    for (const FilteredRead& read : change_.reads) {
      const Question& question = read.stats->questions.at(first.rare);
      // Of several reads that ask for one value, only the first has its counts.
      if (question.writes == 0)
        return all * Ratio(read.stats->items_returned, read.stats->items_read);
      units += whole ? question.write_units : question.writes * each;
    }
    return std::min(units, all);
  }

  // An attribute that tells most items apart finds no more of them in a larger table.
  bool ResultsGrow(const FilteredRead& read) const {
    bool is_category = true;
    for (const std::string& name : FilteredOn(read)) {
      if (!read.equalities.contains(name)) continue;
      if (IsNamedLikeIdentifier(name)) return false;
      is_category &= review_.HasFewValues(name);
    }
    return is_category || read.stats->items_returned > ReadCount(*read.stats);
  }

  const TableReview& review_;
  const ReadChange& change_;
  const double write_units_;
};

}  // namespace

double ItemsInProduction(const TableReview& review, const FilteredRead& read) {
  return read.is_scan() ? review.scale.items : review.scale.collection_items;
}

bool ReadsMuch(const TableReview& review, const FilteredRead& read) {
  const double items = ItemsInProduction(review, read);
  return review.IsLarge(items > 0 ? items * review.ItemBytes(*read.stats)
                                  : read.stats->bytes / ReadCount(*read.stats));
}

double UnitsToExamine(const TableReview& review, const FilteredRead& read, double items) {
  return (read.pattern->consistent ? 2 : 1) * ReadCount(*read.stats) *
         EventualReadUnits(items * review.ItemBytes(*read.stats));
}

bool AddReadCosts(const TableReview& review, const ReadChange& change, Advice& advice) {
  const ReadPricer pricer(review, change);
  const FilteredRead& first = change.reads[0];
  std::optional<Comparison> at_scale;
  if (const double items = ItemsInProduction(review, first); items > 0)
    at_scale = pricer.CostsAt(items);
  review.AddCosts(advice, pricer.CostsAt(std::nullopt), at_scale);
  Finding& finding = advice.finding;
  if (!change.is_exact) {
    finding.evidence.emplace_back("estimated", true);
    finding.cost += "; the reads are an estimate, as some of the filter stays";
  }
  if (change.exists) return true;
  if (const std::optional<double> least = pricer.BreakEven()) {
    finding.evidence.emplace_back("break_even_items", *least);
    absl::StrAppendFormat(&finding.cost, "; it pays from %s in the %s",
                          Times(*least, "item", "items"), first.is_scan() ? "table" : "collection");
  }
  return !at_scale || review.Pays(*at_scale);
}

}  // namespace dowser::dynamodb

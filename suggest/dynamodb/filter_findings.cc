// needs-index, sparse-index and needs-search-engine.

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "suggest/dynamodb/index_plan.h"
#include "suggest/dynamodb/table_review.h"

namespace dowser::dynamodb {
namespace {

constexpr double kFewValues = 5;

bool IsScan(const FilteredRead& read) { return read.pattern->kind == AccessKind::kScan; }

// How many items production has where the read looks; 0 if that is not known.
double ItemsInProduction(const TableReview& review, const FilteredRead& read) {
  return IsScan(read) ? review.scale.items : review.scale.collection_items;
}

double ItemBytes(const PatternStats& stats) { return Ratio(stats.bytes, stats.items_read); }

bool ReadsLargeCollection(const TableReview& review, const FilteredRead& read) {
  const double items = ItemsInProduction(review, read);
  return review.IsLarge(items > 0 ? items * ItemBytes(*read.stats)
                                  : read.stats->bytes / ReadCount(*read.stats));
}

// A test that finds its own items in order to delete them.
bool IsCleanUp(const PatternStats& stats) {
  double deleted = 0;
  for (const FollowUp& next : stats.follow_ups) {
    if (next.pattern.kind == AccessKind::kDelete) deleted += next.items;
  }
  return deleted > 0 && deleted >= 0.8 * stats.watched_items;
}

bool KeepsMost(const PatternStats& stats) { return 2 * stats.items_returned > stats.items_read; }

bool IsWasteful(const TableReview& review, const FilteredRead& read) {
  if (IsScan(read)) return !KeepsMost(*read.stats) || !review.IsPattern(read.stats->max_items_read);
  return ReadsLargeCollection(review, read) && !KeepsMost(*read.stats);
}

std::vector<std::string> Descriptions(const std::vector<FilteredRead>& reads) {
  std::vector<std::string> texts(reads.size());
  std::ranges::transform(reads, texts.begin(), [](auto& read) { return Describe(*read.pattern); });
  return texts;
}

// The varied attributes that every one of the Scans tests for equality.
Names CompulsoryFilters(const TableReview& review, const std::vector<FilteredRead>& reads) {
  Names names = IsScan(reads[0]) ? reads[0].equalities : Names();
  std::erase_if(names, [&](const std::string& name) {
    return review.DistinctValues(name) < 2 ||
           !std::ranges::all_of(reads, [&](auto& read) { return read.equalities.contains(name); });
  });
  return names;
}

// Reports the reads of one key condition if they are a search page, and returns whether it did.
// Scans that have a filter in common are instead made to ask for an index on that alone.
bool ReportSearchPage(TableReview& review, std::vector<FilteredRead>& reads) {
  std::set<Names> combinations;
  Names attributes;
  double count = 0;
  double large = 0;
  for (const FilteredRead& read : reads) {
    Names names;
    for (const AttributeUse& use : read.pattern->filter) names.insert(use.attribute);
    attributes.insert(names.begin(), names.end());
    combinations.insert(std::move(names));
    count += ReadCount(*read.stats);
    if (ReadsLargeCollection(review, read)) large += ReadCount(*read.stats);
  }
  const bool is_large = 2 * large >= count;
  // Filters that never combine are separate patterns.
  if (std::ssize(combinations) < review.settings.filter_combinations ||
      combinations.size() <= attributes.size() || (!is_large && !IsScan(reads[0]))) {
    return false;
  }
  if (const Names compulsory = CompulsoryFilters(review, reads); !compulsory.empty()) {
    for (FilteredRead& read : reads) read = {read.pattern, read.stats, compulsory};
    return false;
  }
  AccessPattern source{.operation = IsScan(reads[0]) ? "Scan" : "Query",
                       .table = review.table.name,
                       .index = reads[0].pattern->index,
                       .key = reads[0].pattern->key};
  Finding& finding =
      review
          .Report(kNeedsSearchEngine, Describe(source),
                  absl::StrFormat("%s filter on %d combinations of %s, and no set of indexes fits "
                                  "them all",
                                  Times(count, "read", "reads"), combinations.size(),
                                  Listed(attributes)),
                  count)
          .finding;
  finding.queries = Descriptions(reads);
  finding.evidence.emplace_back("combinations", combinations.size());
  finding.evidence.emplace_back("attributes", JsonText::Array(attributes));
  finding.fix.advice =
      "feed a search engine such as OpenSearch from the table's stream, or make one selective "
      "filter compulsory and index that";
  if (is_large) return true;
  finding.severity = Severity::kNote;
  absl::StrAppendFormat(&finding.fix.advice, "; below %d KB, scanning will do",
                        review.settings.large_collection_kb);
  return true;
}

// Writes the finding of one plan.
class PlanReporter {
 public:
  PlanReporter(TableReview& review, const IndexPlan& plan)
      : review_(review), plan_(plan), first_(plan.reads[0]), model_{plan.index} {
    if (plan.exists || !plan.obstacle.empty()) return;
    review.Project(plan.wanted, model_.index);
    if (first_.rare.empty()) return;
    marker_ = review.NewAttribute("sparse_" + Identifier(first_.rare, "_").substr(0, 200));
    model_.extra_bytes = MeanAttributeBytes(review.workload, copied()) +
                         static_cast<double>(std::ssize(marker_) - std::ssize(copied()));
    if (first_.rare_op == "attribute_exists") model_.only_with = first_.rare;
    if (first_.rare_op == "attribute_not_exists") model_.only_without = first_.rare;
  }

  void Report() {
    Advice& advice = Open();
    Fix& fix = advice.finding.fix;
    if (!plan_.obstacle.empty()) {
      advice.finding.evidence.emplace_back("obstacle", plan_.obstacle);
      fix.advice = "an index could serve this, but " + plan_.obstacle;
      return;
    }
    std::optional<std::string> name = plan_.index.name;
    if (!plan_.exists) name = review_.Create(IndexToCreate(), advice);
    if (!name) return;
    fix.advice = Instructions(advice.change);
    AddRewrites(*name, fix);
    AddCosts(advice);
    if (marker_.empty()) return;
    fix.details.emplace_back(
        "marker", JsonText::Object(
                      {{"attribute", marker_}, {"copy_of", copied()}, {"while", RareCondition()}}));
  }

 private:
  const std::string& copied() const { return plan_.index.key.attributes[0].name; }

  std::string RareCondition() const {
    return ConditionText(first_.rare, first_.rare_op, "the value asked for", "");
  }

  // A filter that keeps all of a tiny table, or names what no item has, shows nothing yet.
  bool ShowsWaste(const FilteredRead& read) const {
    const auto is_known = [&](const AttributeUse& use) {
      return review_.workload.attributes.contains(use.attribute);
    };
    return !KeepsMost(*read.stats) && read.stats->items_read > 0 &&
           (!read.rare.empty() || std::ranges::any_of(read.pattern->filter, is_known));
  }

  Advice& Open() {
    double count = 0;
    double occurrences = 0;
    double examined = 0;
    double returned = 0;
    Names attributes;
    for (const FilteredRead& read : plan_.reads) {
      const double reads = ReadCount(*read.stats);
      count += reads;
      if (ShowsWaste(read)) occurrences += WithoutReadBacks(reads, read.stats->read_backs);
      examined += read.stats->items_read;
      returned += read.stats->items_returned;
      for (const AttributeUse& use : read.pattern->filter) attributes.insert(use.attribute);
    }
    const bool scans = std::ranges::all_of(plan_.reads, IsScan);
    std::string message =
        absl::StrFormat("%s with a filter on %s read %s to return %s",
                        scans ? Times(count, "Scan", "Scans") : Times(count, "read", "reads"),
                        Listed(attributes), Times(examined, "item", "items"), Figure(returned));
    if (!first_.rare.empty()) {
      absl::StrAppend(&message, ", always asking the same of ", first_.rare);
    } else if (scans) {
      message += "; a Scan's cost grows with the table";
    }
    Advice& advice = review_.Report(first_.rare.empty() ? kNeedsIndex : kSparseIndex,
                                    Describe(*first_.pattern), message, occurrences);
    advice.doubtful = occurrences == 0;
    advice.finding.queries = Descriptions(plan_.reads);
    advice.finding.evidence.emplace_back("items_read", examined);
    advice.finding.evidence.emplace_back("items_returned", returned);
    return advice;
  }

  IndexDefinition IndexToCreate() const {
    IndexDefinition index = model_.index;
    if (marker_.empty()) return index;
    index.name = "by-" + marker_;
    index.key.attributes[0].name = marker_;
    if (index.projection == ProjectionType::kAll) return index;
    Names wanted(index.included.begin(), index.included.end());
    wanted.insert(copied());
    review_.Project(wanted, index);
    return index;
  }

  std::string Instructions(const TableChange& change) const {
    if (plan_.exists) {
      const std::string& name = plan_.index.name;
      return name.empty() ? "query the table instead, as the filter names its partition key"
                          : absl::StrFormat("query the existing index %s instead", name);
    }
    std::string text = absl::StrFormat("create the index %s (%s) and read it instead",
                                       change.create[0].name, Describe(change.create[0]));
    if (!marker_.empty()) {
      return absl::StrFormat(
          "copy %s into a new attribute %s while %s, in existing items too, and remove it "
          "otherwise; %s",
          copied(), marker_, RareCondition(), text);
    }
    if (const KeyAttribute& key = plan_.index.key.attributes[0];
        plan_.index.key.partition_count == 1 && HasFewValues(key.name)) {
      absl::StrAppendFormat(&text, "; %s has few values, each good for 1,000 write units a second",
                            key.name);
    }
    return text;
  }

  bool HasFewValues(const std::string& attribute) const {
    return review_.DistinctValues(attribute) > 0 &&
           review_.DistinctValues(attribute) <= kFewValues &&
           review_.IsPattern(first_.stats->max_items_read);
  }

  // Each read as the request that replaces it, less the values.
  void AddRewrites(const std::string& index, Fix& fix) const {
    std::vector<JsonText> rewrites;
    for (const FilteredRead& read : plan_.reads) {
      JsonText::Members request = {{"TableName", review_.table.name}};
      if (!index.empty()) request.emplace_back("IndexName", index);
      AddKeyCondition(read, request);
      if (read.pattern->descending) request.emplace_back("ScanIndexForward", false);
      if (read.pattern->consistent) request.emplace_back("ConsistentRead", true);
      const char* operation = read.equalities.empty() ? "Scan" : "Query";
      // A Query's filter may not name a key attribute.
      Names left;
      Names in_app;
      for (const std::string& name : LeftToFilter(read, plan_.index.key)) {
        (!read.equalities.empty() && plan_.index.key.Find(name) != nullptr ? in_app : left)
            .insert(name);
      }
      const JsonText json = JsonText::Object(request);
      rewrites.push_back(JsonText::Object({{"replaces", Describe(*read.pattern)},
                                           {"operation", operation},
                                           {"request", json},
                                           {"still_filter", JsonText::Array(left)},
                                           {"test_in_app", JsonText::Array(in_app)}}));
      absl::StrAppend(&fix.snippet, operation, " ", json.text(),
                      left.empty() ? "" : ", still filtering on " + Listed(left),
                      in_app.empty() ? "" : ", and testing " + Listed(in_app) + " in the app",
                      "\n");
      if (!IsScan(read) && !read.order.empty() &&
          std::ranges::count(read.pattern->filter, read.order, &AttributeUse::attribute) > 0) {
        absl::StrAppend(&fix.snippet, "  Its results come in the order of ", read.order, ".\n");
      }
    }
    fix.details.emplace_back("queries", JsonText::Array(rewrites));
  }

  void AddKeyCondition(const FilteredRead& read, JsonText::Members& request) const {
    std::vector<std::string> clauses;
    JsonText::Members names;
    Names tokens;
    const size_t count = KeyConditionOf(read, plan_.index.key).size();
    for (const KeyAttribute& key : std::span(plan_.index.key.attributes).first(count)) {
      std::string token = Identifier(key.name, "_").substr(0, 100);
      while (!tokens.insert(token).second) token += '_';
      const std::string op = read.equalities.contains(key.name) ? "=" : read.ranges.at(key.name);
      clauses.push_back(ConditionText("#" + token, op, ":" + token, ":" + token + "_end"));
      names.emplace_back("#" + token, names.empty() && !marker_.empty() ? marker_ : key.name);
    }
    if (clauses.empty()) return;
    request.emplace_back("KeyConditionExpression", absl::StrJoin(clauses, " AND "));
    request.emplace_back("ExpressionAttributeNames", JsonText::Object(names));
  }

  double AddedWriteUnits() const {
    if (plan_.exists) return 0;
    if (first_.rare_op != "=") return PredictWriteUnits(review_.workload, model_);
    // Only the value's own counts tell which writes are to its items.
    const bool whole = model_.index.projection == ProjectionType::kAll;
    const double each = std::ceil(MeanEntryBytes(review_.workload, model_) / 1024);
    double units = 0;
    for (const FilteredRead& read : plan_.reads) {
      const Question& question = read.stats->questions.at(first_.rare);
      units += whole ? question.write_units : question.writes * each;
    }
    return units;
  }

  // An attribute that tells most items apart finds no more of them in a larger table.
  bool ResultsGrow(const FilteredRead& read) const {
    return read.stats->items_returned > ReadCount(*read.stats) || !read.rare.empty();
  }

  // With `items` where each read looks, or else as logged.
  Comparison CostsAt(std::optional<double> items, double write_units) const {
    Comparison costs{.after = {.writes = write_units}};
    for (const FilteredRead& read : plan_.reads) {
      const PatternStats& stats = *read.stats;
      const double count = ReadCount(stats);
      const double factor = read.pattern->consistent ? 2 : 1;
      double surplus =
          std::max(1.0, Ratio(ItemsMatched(review_, read, plan_.index.key), stats.items_returned));
      if (items && stats.items_read > 0) {
        costs.before.reads += factor * count * EventualReadUnits(*items * ItemBytes(stats));
        if (ResultsGrow(read)) surplus *= *items * count / stats.items_read;
      } else {
        costs.before.reads += stats.units();
      }
      costs.after.reads +=
          factor * PredictReadUnits(review_.workload, model_, *read.pattern, stats, surplus);
    }
    return costs;
  }

  // The fewest items from which the index pays, if it ever does.
  std::optional<double> BreakEven(double write_units) const {
    double low = 0;
    double high = 1e12;
    if (!review_.Pays(CostsAt(high, write_units))) return std::nullopt;
    while (high - low > 1) {
      const double middle = std::floor((low + high) / 2);
      if (review_.Pays(CostsAt(middle, write_units))) {
        high = middle;
      } else {
        low = middle;
      }
    }
    return high;
  }

  void AddCosts(Advice& advice) const {
    const double write_units = AddedWriteUnits();
    const Comparison logged = CostsAt(std::nullopt, write_units);
    std::optional<Comparison> at_scale;
    const double items = ItemsInProduction(review_, first_);
    if (items > 0) at_scale = CostsAt(items, write_units);
    review_.AddCosts(advice, logged, at_scale);
    Finding& finding = advice.finding;
    const auto is_exact = [&](auto& read) { return LeftToFilter(read, plan_.index.key).empty(); };
    if (!std::ranges::all_of(plan_.reads, is_exact)) {
      finding.evidence.emplace_back("estimated", true);
      finding.cost += "; the reads are an estimate, as some of the filter stays";
    }
    if (plan_.exists) return;
    if (const std::optional<double> least = BreakEven(write_units)) {
      finding.evidence.emplace_back("break_even_items", *least);
      absl::StrAppendFormat(&finding.cost, "; it pays from %s in the %s",
                            Times(*least, "item", "items"),
                            IsScan(first_) ? "table" : "collection");
    }
    if (at_scale && !review_.Pays(*at_scale)) {
      finding.severity = Severity::kNote;
      advice.doubtful = true;
      absl::StrAppendFormat(&finding.message, "; at production's %s an index does not yet pay",
                            Times(items, "item", "items"));
    }
  }

  TableReview& review_;
  const IndexPlan& plan_;
  const FilteredRead& first_;
  IndexModel model_;
  std::string marker_;  // The attribute that only the items of a sparse index carry.
};

}  // namespace

Names ReviewFilters(TableReview& review) {
  std::map<std::pair<std::string, std::vector<AttributeUse>>, std::vector<FilteredRead>> sources;
  for (const auto& [pattern, stats] : review.workload.patterns) {
    if (!pattern.is_read() || pattern.filter.empty() || IsCleanUp(stats)) continue;
    sources[{pattern.index, pattern.key}].push_back(Analyse(review, pattern, stats));
  }
  std::vector<FilteredRead> wasteful;
  for (auto& [source, reads] : sources) {
    if (ReportSearchPage(review, reads)) continue;
    std::ranges::copy_if(reads, std::back_inserter(wasteful),
                         [&](const FilteredRead& read) { return IsWasteful(review, read); });
  }
  // The dearest reads come first, in case the quota of indexes runs out.
  std::vector<IndexPlan> plans = PlanReads(review, std::move(wasteful));
  std::ranges::stable_sort(plans, std::greater(), [](const IndexPlan& plan) {
    double units = 0;
    for (const FilteredRead& read : plan.reads) units += read.stats->units();
    return units;
  });
  Names wanted;
  for (const IndexPlan& plan : plans) {
    PlanReporter(review, plan).Report();
    if (plan.exists) wanted.insert(plan.index.name);
  }
  return wanted;
}

}  // namespace dowser::dynamodb

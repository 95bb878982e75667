#include "suggest/dynamodb/read_fixes.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "suggest/dynamodb/read_costs.h"

namespace dowser::dynamodb {
namespace {

void AddKeyCondition(const Rewrite& rewrite, JsonText::Members& request) {
  std::vector<std::string> clauses;
  JsonText::Members names;
  Names tokens;
  for (size_t i = 0; i < rewrite.conditions.size(); ++i) {
    const auto& [attribute, op] = rewrite.conditions[i];
    std::string token = Identifier(rewrite.tokens[i], "_").substr(0, 100);
    while (!tokens.insert(token).second) token += '_';
    clauses.push_back(ConditionText("#" + token, op, ":" + token, ":" + token + "_end"));
    names.emplace_back("#" + token, attribute);
  }
  if (clauses.empty()) return;
  request.emplace_back("KeyConditionExpression", absl::StrJoin(clauses, " AND "));
  request.emplace_back("ExpressionAttributeNames", JsonText::Object(names));
}

class PlanFixer {
 public:
  PlanFixer(TableReview& review, const IndexPlan& plan)
      : review_(review), plan_(plan), first_(plan.reads[0]), model_{plan.index} {
    if (plan.exists) return;
    review.Project(plan.wanted, model_.index);
    if (first_.rare.empty()) return;
    marker_ = review.NewAttribute("sparse_" + Identifier(first_.rare, "_").substr(0, 200));
    model_.extra_bytes = MeanAttributeBytes(review.workload, copied()) +
                         static_cast<double>(std::ssize(marker_) - std::ssize(copied()));
    if (first_.rare_op == "attribute_exists") model_.only_with = first_.rare;
    if (first_.rare_op == "attribute_not_exists") model_.only_without = first_.rare;
  }

  bool Fix(Advice& advice) {
    std::optional<std::string> name = plan_.index.name;
    if (!plan_.exists) name = review_.Create(IndexToCreate(), advice);
    if (!name) return true;
    dowser::Fix& fix = advice.finding.fix;
    fix.advice = Instructions(advice.change);
    if (!plan_.exists) fix.caution = KeyCaution(advice.change.create[0]);
    std::vector<Rewrite> rewrites;
    for (const FilteredRead& read : plan_.reads) rewrites.push_back(RewriteOf(read, *name));
    AddRewrites(review_, rewrites, fix);
    if (!marker_.empty()) {
      fix.details.emplace_back("marker", JsonText::Object({{"attribute", marker_},
                                                           {"copy_of", copied()},
                                                           {"while", RareCondition(first_)}}));
    }
    const auto is_exact = [&](auto& read) { return LeftToFilter(read, plan_.index.key).empty(); };
    return AddReadCosts(
        review_, {plan_.reads, model_, plan_.exists, std::ranges::all_of(plan_.reads, is_exact)},
        advice);
  }

 private:
  const std::string& copied() const { return plan_.index.key.attributes[0].name; }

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
    if (marker_.empty()) return text;
    return absl::StrFormat(
        "copy %s into a new attribute %s while %s, in existing items too, and remove it "
        "otherwise; %s",
        copied(), marker_, RareCondition(first_), text);
  }

  std::string KeyCaution(const IndexDefinition& index) const {
    Names names = NamesOf(index.key.attributes);
    std::erase_if(names, [&](const std::string& name) { return review_.table.key.Find(name); });
    if (names.empty()) return "";
    return absl::StrFormat(
        "from then on a write fails if %s is NULL, \"\" or of another type, so leave it out "
        "instead",
        absl::StrJoin(names, " or "));
  }

  Rewrite RewriteOf(const FilteredRead& read, const std::string& index) const {
    Rewrite rewrite{&read, index};
    const size_t count = KeyConditionOf(read, plan_.index.key).size();
    for (const KeyAttribute& key : std::span(plan_.index.key.attributes).first(count)) {
      const bool is_marker = rewrite.conditions.empty() && !marker_.empty();
      rewrite.conditions.emplace_back(
          is_marker ? marker_ : key.name,
          read.equalities.contains(key.name) ? "=" : read.ranges.at(key.name));
      rewrite.tokens.push_back(key.name);
    }
    // A Query's filter may not name a key attribute.
    for (const std::string& name : LeftToFilter(read, plan_.index.key)) {
      const bool is_key = count > 0 && plan_.index.key.Find(name) != nullptr;
      (is_key ? rewrite.test_in_app : rewrite.still_filter).insert(name);
    }
    return rewrite;
  }

  TableReview& review_;
  const IndexPlan& plan_;
  const FilteredRead& first_;
  IndexModel model_;
  std::string marker_;  // The attribute that only the items of a sparse index carry.
};

}  // namespace

bool FixByPlan(TableReview& review, const IndexPlan& plan, Advice& advice) {
  if (plan.obstacle.empty()) return PlanFixer(review, plan).Fix(advice);
  advice.finding.evidence.emplace_back("obstacle", plan.obstacle);
  advice.finding.fix.advice = "an index could serve this, but " + plan.obstacle;
  return true;
}

void AddRewrites(const TableReview& review, const std::vector<Rewrite>& rewrites, Fix& fix) {
  std::vector<JsonText> queries;
  for (const Rewrite& rewrite : rewrites) {
    const FilteredRead& read = *rewrite.read;
    JsonText::Members request = {{"TableName", review.table.name}};
    if (!rewrite.index.empty()) request.emplace_back("IndexName", rewrite.index);
    AddKeyCondition(rewrite, request);
    if (read.pattern->descending) request.emplace_back("ScanIndexForward", false);
    if (read.pattern->consistent) request.emplace_back("ConsistentRead", true);
    const char* operation = rewrite.conditions.empty() ? "Scan" : "Query";
    const JsonText json = JsonText::Object(request);
    JsonText::Members query = {{"replaces", Describe(*read.pattern)},
                               {"operation", operation},
                               {"request", json},
                               {"still_filter", JsonText::Array(rewrite.still_filter)},
                               {"test_in_app", JsonText::Array(rewrite.test_in_app)}};
    if (!rewrite.values.empty()) query.emplace_back("values", JsonText::Object(rewrite.values));
    queries.push_back(JsonText::Object(query));
    absl::StrAppend(
        &fix.snippet, operation, " ", json.text(),
        rewrite.still_filter.empty() ? "" : ", still filtering on " + Listed(rewrite.still_filter),
        rewrite.test_in_app.empty()
            ? ""
            : ", and testing " + Listed(rewrite.test_in_app) + " in the app",
        "\n");
    if (!read.is_scan() && rewrite.index != read.pattern->index &&
        FilteredOn(read).contains(read.order)) {
      absl::StrAppend(&fix.snippet, "  Its results come in the order of ", read.order, ".\n");
    }
  }
  fix.details.emplace_back("queries", JsonText::Array(queries));
}

std::string RareCondition(const FilteredRead& read) {
  return ConditionText(read.rare, read.rare_op, "the value asked for", "");
}

}  // namespace dowser::dynamodb

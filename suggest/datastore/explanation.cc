#include "suggest/datastore/explanation.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/text.h"
#include "suggest/datastore/index_rules.h"
#include "suggest/datastore/json_forms.h"

namespace dowser::datastore {
namespace {

std::string WithDirection(const std::string& property, Direction direction) {
  return property + (direction == Direction::kDescending ? " descending" : " ascending");
}

// Such as "a, b in any order (equality), then c descending (sort)".
std::string ColumnsWanted(const IndexNeed& need) {
  static constexpr std::array kRoles = {
      "sort", "inequality", "distinct on", "inequality", "projected or aggregated", "vector"};
  std::vector<std::string> steps;
  const auto add_free = [&](const std::vector<std::string>& names, std::string_view role) {
    steps.push_back(absl::StrFormat("%s%s (%s)", absl::StrJoin(names, ", "),
                                    names.size() > 1 ? " in any order" : "", role));
  };
  if (need.ancestor) steps.emplace_back("the ancestor");
  if (!need.equalities.empty()) add_free(need.equalities, "equality");
  for (auto next = need.postfix.begin(); next != need.postfix.end();) {
    const Role role = next->role;
    if (role == Role::kSort) {
      steps.push_back(WithDirection(next->column.property, next->column.direction) + " (sort)");
      ++next;
      continue;
    }
    std::vector<std::string> names;
    for (; next != need.postfix.end() && next->role == role; ++next) {
      names.push_back(next->column.property);
    }
    add_free(names, kRoles[static_cast<size_t>(role)]);
  }
  return absl::StrJoin(steps, ", then ");
}

std::string Place(const IndexDocument& document, size_t position) {
  const std::string index = Describe(document.indexes[position]);
  if (position < document.generated.size()) {
    return absl::StrFormat("%s (%s)", index, kGeneratedIndexFile);
  }
  return absl::StrFormat("%s (%s:%d)", index, document.file, document.entries[position].line);
}

void ExplainBranch(const IndexNeed& need, const Match& match, const IndexDocument& document,
                   std::vector<std::string>& reasons) {
  reasons.push_back(
      absl::StrCat(need.precaution ? "By a less likely reading of the rules, it" : "It",
                   " needs a composite index on ", ColumnsWanted(need), "."));
  std::vector<std::string> places;
  places.reserve(match.used.size());
  for (const size_t position : match.used) places.push_back(Place(document, position));
  const std::string serving =
      (places.size() > 1 ? "a merge join of " : "") + absl::StrJoin(places, " and ");
  if (match.verdict == Verdict::kServed) {
    reasons.push_back("That is served by " + serving + ".");
  } else if (!match.used.empty()) {
    reasons.push_back("It is not known whether production serves that by " + serving + ".");
  } else {
    const std::string last = PerfectIndex(need).columns.back().property;
    for (size_t position = 0; position < document.indexes.size(); ++position) {
      const Index& index = document.indexes[position];
      if (index.kind == need.kind &&
          std::ranges::count(index.columns, last, &IndexColumn::property) > 0) {
        reasons.push_back(
            absl::StrCat("Not ", Place(document, position), ": ", Shortcoming(index, need), "."));
      }
    }
  }
}

std::vector<std::string> Reasons(const QueryShape& shape, const Plan& plan,
                                 const IndexDocument& document) {
  std::vector<std::string> reasons;
  const std::vector<IndexNeed> needs = NeedsOf(shape);
  if (needs.empty()) {
    reasons.emplace_back(
        "Built-in indexes serve any equality, ancestor and key filters in key order, and the "
        "filters, sort and projection of a query on one property.");
  } else if (shape.branches.size() > 1) {
    reasons.emplace_back("Each branch of the OR must be served.");
  }
  for (size_t i = 0; i < needs.size(); ++i) {
    ExplainBranch(needs[i], plan.branches[i].match, document, reasons);
  }
  if (shape.vector_property.empty()) {
    std::string order;
    for (const Sort& sort : plan.order) {
      absl::StrAppend(&order, WithDirection(sort.property, sort.direction), ", then ");
    }
    reasons.push_back("Results are ordered by " + order + "key.");
  }
  if (plan.inferred) {
    reasons.emplace_back(
        "This is inferred: Google publishes no exact rule for a feature of this query.");
  }
  return reasons;
}

}  // namespace

std::string Shortcoming(const Index& index, const IndexNeed& need) {
  if (index.ancestor && !need.ancestor)
    return "it is an ancestor index, and the query has no ancestor";
  if (IsUsable(index, need)) {
    const NeedParts parts = PartsGiven(index, need);
    std::vector<std::string> lacking;
    for (size_t part = 0; part < PartCount(need); ++part) {
      if (parts[part]) continue;
      lacking.push_back(part < need.equalities.size() ? need.equalities[part] : "the ancestor");
    }
    if (!lacking.empty()) return "it lacks " + absl::StrJoin(lacking, ", ");
  }
  const Index perfect = PerfectIndex(need);
  for (const IndexColumn& column : perfect.columns) {
    if (std::ranges::count(index.columns, column.property, &IndexColumn::property) == 0) {
      return "it lacks " + column.property;
    }
  }
  for (const IndexColumn& column : DeployedColumns(index)) {
    if (std::ranges::count(perfect.columns, column.property, &IndexColumn::property) == 0) {
      return "it also has " + column.property + ", and a longer index never stands in";
    }
  }
  return "its last columns differ in name, order or direction";
}

std::string ExplainAsText(const QueryShape& shape, const IndexDocument& document) {
  static constexpr std::array kHeadlines = {"Served by declared indexes.",
                                            "Disputed: production may refuse this query.",
                                            "Not served: production would refuse this query."};
  const Plan plan = MakePlan(document.indexes, shape);
  std::string text =
      absl::StrCat(ToGql(shape), "\n\n",
                   plan.branches.empty() ? "Served by built-in indexes."
                                         : kHeadlines[static_cast<size_t>(plan.verdict)],
                   "\n");
  for (const std::string& reason : Reasons(shape, plan, document)) {
    absl::StrAppend(&text, "  ", Printable(reason), "\n");
  }
  if (!plan.missing.empty()) absl::StrAppend(&text, "\nAdd to ", Printable(document.file), ":\n\n");
  for (const Index& index : plan.missing) text += ToYamlItem(index);
  return text;
}

JsonText ExplainAsJson(const QueryShape& shape, const IndexDocument& document) {
  const Plan plan = MakePlan(document.indexes, shape);
  JsonText::Members members = PlanMembers(shape, plan, document.indexes);
  members.emplace_back("reasons", JsonText::Array(Reasons(shape, plan, document)));
  return JsonText::Object(members);
}

}  // namespace dowser::datastore

#include "suggest/datastore/query_shape.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/text.h"

namespace dowser::datastore {
namespace {

std::string GqlName(const std::string& name) {
  const auto inner = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
  if (!name.empty() && !absl::ascii_isdigit(name[0]) && std::ranges::all_of(name, inner) &&
      !IsGqlKeyword(absl::AsciiStrToUpper(name))) {
    return name;
  }
  return "`" + Printable(absl::StrReplaceAll(name, {{"`", "``"}, {"\\", "\\\\"}})) + "`";
}

std::string GqlNames(const std::vector<std::string>& names) {
  return absl::StrJoin(names, ", ",
                       [](std::string* out, const std::string& name) { *out += GqlName(name); });
}

std::string GqlSelection(const QueryShape& shape) {
  std::string text;
  if (!shape.distinct_on.empty()) text = "DISTINCT ON (" + GqlNames(shape.distinct_on) + ") ";
  if (!shape.projection.empty()) return text + GqlNames(shape.projection);
  return text + (shape.keys_only ? "__key__" : "*");
}

std::string GqlFilter(const FilterShape& filter, int& placeholders) {
  return absl::StrFormat("%s %s @%d", GqlName(filter.property), Symbol(filter.op), ++placeholders);
}

std::string GqlCondition(const QueryShape& shape, int& placeholders) {
  const auto rank = [&](const FilterShape& filter) {
    const auto found = std::ranges::find(shape.range_order, filter.property);
    return found == shape.range_order.end() ? -1 : found - shape.range_order.begin();
  };
  std::vector<std::string> alternatives;
  const bool several = shape.branches.size() > 1;
  if (shape.ancestor) ++placeholders;
  for (std::vector<FilterShape> branch : shape.branches) {
    std::ranges::stable_sort(branch, {}, rank);
    std::vector<std::string> terms;
    if (shape.ancestor) terms.emplace_back("__key__ HAS ANCESTOR @1");
    for (const FilterShape& filter : branch) terms.push_back(GqlFilter(filter, placeholders));
    const std::string all = absl::StrJoin(terms, " AND ");
    alternatives.push_back(several && terms.size() > 1 ? "(" + all + ")" : all);
  }
  return absl::StrJoin(alternatives, " OR ");
}

// Empty, or else with a space first.
std::string GqlWhere(const QueryShape& shape, const OptionalParts& optional) {
  int placeholders = 0;
  std::string condition = GqlCondition(shape, placeholders);
  std::vector<std::string> parts;
  if (optional.ancestor) parts.push_back(absl::StrCat("__key__ HAS ANCESTOR @", ++placeholders));
  for (const std::vector<FilterShape>& group : optional.filters) {
    parts.push_back(absl::StrJoin(group, " AND ", [&](std::string* out, const FilterShape& filter) {
      *out += GqlFilter(filter, placeholders);
    }));
  }
  if (shape.branches.size() > 1 && !parts.empty()) condition = "(" + condition + ")";
  std::string clause = condition.empty() ? "" : " WHERE " + condition;
  for (const std::string& part : parts) {
    absl::StrAppend(&clause, clause.empty() ? " [WHERE " : " [AND ", part, "]");
  }
  return clause;
}

std::string GqlOrder(const std::vector<Sort>& sorts) {
  return "ORDER BY " + absl::StrJoin(sorts, ", ", [](std::string* out, const Sort& sort) {
           absl::StrAppend(out, GqlName(sort.property),
                           sort.direction == Direction::kDescending ? " DESC" : "");
         });
}

}  // namespace

void Normalise(std::vector<FilterShape>& branch) {
  std::ranges::sort(branch);
  const auto repeats = [](const FilterShape& a, const FilterShape& b) {
    return a == b && a.op != FilterOp::kIn;
  };
  branch.erase(std::unique(branch.begin(), branch.end(), repeats), branch.end());
}

void NoteRangeOrder(std::span<const std::string> names, QueryShape& shape) {
  if (shape.sorts.empty()) return;
  // Sorts after the key have no effect.
  const std::span sorts(shape.sorts.begin(),
                        std::ranges::find(shape.sorts, kKeyProperty, &Sort::property));
  std::vector<std::string> unsorted;
  for (const std::string& name : names) {
    if (name != kKeyProperty && std::ranges::count(sorts, name, &Sort::property) == 0 &&
        std::ranges::count(unsorted, name) == 0) {
      unsorted.push_back(name);
    }
  }
  if (!std::ranges::is_sorted(unsorted)) shape.range_order = std::move(unsorted);
}

bool IsGqlKeyword(std::string_view upper_case_word) {
  static constexpr std::string_view kKeywords =
      " AGGREGATE ALL ANCESTOR AND ANY AS ASC AVG BETWEEN BINARY BY CHILD CONTAINS COUNT "
      "COUNT_UP_TO CURSOR DESC DESCENDANT DISTINCT DIV EXISTS FALSE FROM GROUP HAS HAVING IN IS "
      "JOIN LIKE LIMIT MOD NOT NULL OFFSET ON OR ORDER OVER PARENT REGEXP RLIKE SELECT SUBSET SUM "
      "SUPERSET TRUE WHERE XOR ";
  return kKeywords.find(absl::StrFormat(" %s ", upper_case_word)) != std::string_view::npos;
}

std::string_view Symbol(FilterOp op) {
  static constexpr std::array<std::string_view, 8> kSymbols = {
      "=", "IN", "<", "<=", ">", ">=", "!=", "NOT IN"};
  return kSymbols[static_cast<size_t>(op)];
}

std::string ToGql(const QueryShape& shape) { return ToGql(shape, {}); }

std::string ToGql(const QueryShape& shape, const OptionalParts& optional) {
  std::string gql = "SELECT " + GqlSelection(shape);
  if (!shape.kind.empty()) absl::StrAppend(&gql, " FROM ", GqlName(shape.kind));
  gql += GqlWhere(shape, optional);
  if (!shape.sorts.empty()) absl::StrAppend(&gql, " ", GqlOrder(shape.sorts));
  if (!optional.sorts.empty()) absl::StrAppend(&gql, " [", GqlOrder(optional.sorts), "]");
  std::vector<std::string> aggregations;
  if (shape.counted) aggregations.emplace_back("COUNT(*)");
  // A shape does not tell SUM from AVG, which need the same index.
  for (const std::string& name : shape.aggregated) {
    aggregations.push_back("SUM(" + GqlName(name) + ")");
  }
  if (!aggregations.empty()) {
    gql = absl::StrCat("AGGREGATE ", absl::StrJoin(aggregations, ", "), " OVER (", gql, ")");
  }
  if (!shape.vector_property.empty()) {
    absl::StrAppendFormat(&gql, " FIND NEAREST %s (%d dimensions)", GqlName(shape.vector_property),
                          shape.vector_dimension);
  }
  return gql;
}

std::vector<std::string> QueriedProperties(const QueryShape& shape) {
  std::vector<std::string> names = shape.projection;
  names.insert(names.end(), shape.distinct_on.begin(), shape.distinct_on.end());
  names.insert(names.end(), shape.aggregated.begin(), shape.aggregated.end());
  for (const Sort& sort : shape.sorts) names.push_back(sort.property);
  for (const std::vector<FilterShape>& branch : shape.branches) {
    for (const FilterShape& filter : branch) names.push_back(filter.property);
  }
  std::erase(names, kKeyProperty);
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

}  // namespace dowser::datastore

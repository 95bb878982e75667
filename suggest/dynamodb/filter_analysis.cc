// What a key could take over of a filter.

#include <algorithm>

#include "suggest/dynamodb/entity_types.h"
#include "suggest/dynamodb/index_plan.h"
#include "suggest/dynamodb/key_template.h"
#include "suggest/dynamodb/naming.h"

namespace dowser::dynamodb {
namespace {

// The one test that the filter makes of the attribute, if every result must pass it; else nothing.
std::string SoleTest(const AccessPattern& pattern, const std::string& attribute) {
  Names ops;
  for (const AttributeUse& use : pattern.filter) {
    if (use.attribute != attribute) continue;
    if (use.nested || use.optional || use.relative) return "";
    ops.insert(use.op);
  }
  if (ops.size() > 1) ops.erase("attribute_exists");
  if (ops == Names{"<=", ">="}) return "BETWEEN";
  return ops.size() == 1 ? *ops.begin() : "";
}

bool IsRange(std::string_view op) {
  return op == "<" || op == "<=" || op == ">" || op == ">=" || op == "BETWEEN" ||
         op == "begins_with";
}

// If so, it is that test which discards the items.
bool LooksUp(const TableReview& review, const AccessPattern& pattern) {
  return std::ranges::any_of(pattern.filter, [&](const AttributeUse& use) {
    if (use.op == "contains") return true;
    return use.op == "=" && !use.optional && !review.HasFewValues(use.attribute) &&
           !review.NamesEntityType(use.attribute) && !IsOverloadedKeyName(use.attribute);
  });
}

bool AsksForRareValue(const TableReview& review, const AccessPattern& pattern,
                      const PatternStats& stats, const std::string& attribute, std::string_view op,
                      bool is_whole_filter) {
  const bool tests_presence = op == "attribute_exists" || op == "attribute_not_exists";
  const bool is_sample = review.IsEnough(stats.max_items_read);
  double rare = static_cast<double>(review.settings.rare_percent) / 100;
  // A test of a flag has an item or two of each sort, whatever their shares are in production.
  if (!is_sample && (tests_presence || review.IsFlag(attribute))) rare = std::max(rare, 0.5);
  if (stats.items_returned == 0 || stats.items_returned > rare * stats.items_read) return false;
  if (tests_presence) return is_whole_filter;
  const auto question = stats.questions.find(attribute);
  return question != stats.questions.end() && question->second.repeats >= stats.count &&
         review.HasFewValues(attribute) && !LooksUp(review, pattern);
}

// As `entityType = ?`, or a Scan's `begins_with(SK, ?)` or `SK = "PROFILE"`.
bool IsTypeTest(const TableReview& review, const AccessPattern& pattern,
                const std::string& attribute) {
  if (review.NamesEntityType(attribute)) return true;
  if (!IsOverloadedKeyName(attribute)) return false;
  const std::string op = SoleTest(pattern, attribute);
  if (op == "begins_with") return true;
  return op == "=" && attribute != review.table.key.attributes[0].name && !pattern.types.empty() &&
         std::ranges::all_of(pattern.types, [&](const std::string& type) {
           const std::string text = TemplateOf(review.workload, type, attribute);
           return FixedPrefixOf(text) == text || text == Placeholder(kWordValue);
         });
}

void AddTest(const TableReview& review, const std::string& attribute, bool is_whole_filter,
             FilteredRead& read) {
  const AccessPattern& pattern = *read.pattern;
  const std::string op = SoleTest(pattern, attribute);
  // Such a Scan becomes a Query of the table, which has no marker to stand for a rare value.
  const bool names_partition = read.is_scan() && pattern.index.empty() &&
                               SoleTest(pattern, review.table.key.attributes[0].name) == "=";
  // The app can spell any value in a key that it builds.
  const bool is_spelled =
      review.workload.attributes.contains(attribute) &&
      (HasBuiltKeys(review.workload) || (is_whole_filter && review.IsFlag(attribute)));
  const std::string obstacle =
      is_spelled ? "" : review.KeyObstacle(attribute, /*in_sort_key=*/op != "=");
  if (read.rare.empty() && !names_partition && !op.empty() &&
      review.table.key.Find(attribute) == nullptr &&
      AsksForRareValue(review, pattern, *read.stats, attribute, op, is_whole_filter)) {
    read.rare = attribute;
    read.rare_op = op;
  } else if (op == "=" && !obstacle.empty()) {
    // Among other tests, a flag is seldom what discards the items.
    if (!review.IsFlag(attribute)) read.obstacles.push_back(obstacle);
  } else if (op == "=") {
    read.equalities.insert(attribute);
  } else if (IsRange(op) && obstacle.empty()) {
    read.ranges[attribute] = op;
  }
}

// A Query keeps its order, unless only a range of another attribute can narrow it.
std::string ChooseOrder(const TableReview& review, const FilteredRead& read) {
  const AccessPattern& pattern = *read.pattern;
  std::string present;
  if (pattern.kind == AccessKind::kQuery) {
    const auto sort = SourceKey(review, pattern).sort();
    const auto found = std::ranges::find_if(
        sort, [&](const KeyAttribute& key) { return !read.equalities.contains(key.name); });
    if (found != sort.end()) present = found->name;
    const bool narrowed = !read.rare.empty() || std::ranges::any_of(pattern.filter, [&](auto& use) {
      return read.equalities.contains(use.attribute);
    });
    if (narrowed || pattern.limited || pattern.descending) return present;
  }
  for (const auto& [attribute, op] : read.ranges) {
    if (attribute != present) return attribute;
  }
  return present;
}

}  // namespace

FilteredRead Analyse(const TableReview& review, const AccessPattern& pattern,
                     const PatternStats& stats) {
  FilteredRead read{&pattern, &stats};
  for (const AttributeUse& use : pattern.key) {
    if (use.op == "=") {
      read.equalities.insert(use.attribute);
    } else {
      read.ranges[use.attribute] = use.op;
    }
  }
  Names attributes;
  for (const AttributeUse& use : pattern.filter) {
    Names& names = IsTypeTest(review, pattern, use.attribute) ? read.type_tests : attributes;
    names.insert(use.attribute);
    if (use.nested && !use.optional && !use.relative && use.op == "=") {
      read.obstacles.push_back("the value lies inside " + use.attribute +
                               ", and a key must be a top-level attribute");
    }
  }
  for (const std::string& name : attributes) AddTest(review, name, attributes.size() == 1, read);
  read.order = ChooseOrder(review, read);
  return read;
}

Names FilteredOn(const FilteredRead& read) {
  Names names;
  for (const AttributeUse& use : read.pattern->filter) {
    if (!read.type_tests.contains(use.attribute)) names.insert(use.attribute);
  }
  return names;
}

}  // namespace dowser::dynamodb

#include "suggest/dynamodb/index_plan.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/str_join.h"
#include "suggest/dynamodb/index_limits.h"

namespace dowser::dynamodb {
namespace {

// What every result of the read is sure to have.
Names Certain(const TableReview& review, const FilteredRead& read) {
  Names names = NamesOf(SourceKey(review, *read.pattern).attributes);
  names.insert(read.equalities.begin(), read.equalities.end());
  for (const auto& [attribute, op] : read.ranges) names.insert(attribute);
  return names;
}

// Whether an index would give the read the items that it gets now, in the order that it needs.
bool Serves(const TableReview& review, const KeySchema& key, const FilteredRead& read) {
  const Names keys = NamesOf(key.attributes);
  const Names condition = KeyConditionOf(read, key);
  Names tested = condition;
  for (const std::string& name : LeftToFilter(read, key)) {
    if (keys.contains(name)) return false;
  }
  tested.insert(keys.begin(), keys.end());
  const size_t next = read.equalities.size();
  return std::ranges::includes(condition, read.equalities) && next >= key.partition_count &&
         (read.order.empty() ||
          (next < key.attributes.size() && key.attributes[next].name == read.order)) &&
         AlwaysWith(review.workload, Certain(review, read), keys, read.types()) &&
         AlwaysWith(review.workload, tested, NamesOf(SourceKey(review, *read.pattern).attributes));
}

// The first read's equalities, the most varied first, then those that each later read adds, then
// the order. The key is a plain one where that is enough. REQUIRES: the reads grow in equalities.
std::optional<KeySchema> KeyFor(const TableReview& review, std::span<const FilteredRead> reads) {
  KeySchema key;
  const auto add = [&](const std::string& name) {
    if (!name.empty() && key.Find(name) == nullptr) key.attributes.push_back(review.AsKey(name));
  };
  for (const FilteredRead& read : reads) {
    std::vector<std::string> names(read.equalities.begin(), read.equalities.end());
    std::ranges::stable_sort(names, std::greater(), [&](const std::string& name) {
      return std::tuple(!review.KeyObstacle(name, /*in_sort_key=*/true).empty(),
                        !review.HasFewValues(name), review.DistinctValues(name));
    });
    std::ranges::for_each(names, add);
  }
  for (const FilteredRead& read : reads) add(read.order);
  const auto fits = [&] {
    return key.sort().size() <= kAttributesPerKeyPart &&
           std::ranges::all_of(key.sort(), [&](const KeyAttribute& attribute) {
             return review.KeyObstacle(attribute.name, /*in_sort_key=*/true).empty();
           });
  };
  if (key.sort().size() > 1 || !fits()) {
    key.partition_count = std::min(reads[0].equalities.size(), kAttributesPerKeyPart);
  }
  const auto is_served = [&](const FilteredRead& read) { return Serves(review, key, read); };
  if (!fits() || !std::ranges::all_of(reads, is_served)) return std::nullopt;
  return key;
}

// A read that needs another's rare value cannot share its index: the log has no values to compare.
bool Join(const TableReview& review, const FilteredRead& read, IndexPlan& plan) {
  const FilteredRead& last = plan.reads.back();
  if (plan.exists || !plan.obstacle.empty() || read.rare != last.rare ||
      (!read.rare.empty() && read.pattern->filter != last.pattern->filter) ||
      last.equalities.empty() || !std::ranges::includes(read.equalities, last.equalities)) {
    return false;
  }
  plan.reads.push_back(read);
  const std::optional<KeySchema> key = KeyFor(review, plan.reads);
  if (key) {
    plan.index.key = *key;
  } else {
    plan.reads.pop_back();
  }
  return key.has_value();
}

// Whether the key takes over any of the filter, and so spares the read half of its items. In a
// table of a few items that cannot be told, and is assumed.
bool Narrows(const TableReview& review, const FilteredRead& read, const KeySchema& key) {
  const Names condition = KeyConditionOf(read, key);
  const auto is_taken = [&](const AttributeUse& use) { return condition.contains(use.attribute); };
  return !read.rare.empty() || (std::ranges::any_of(read.pattern->filter, is_taken) &&
                                (!review.IsEnough(read.stats->max_items_read) ||
                                 2 * ItemsMatched(review, read, key) <= read.stats->items_read));
}

// Null if no key would help, and nothing in particular is to blame.
std::optional<IndexPlan> PlanAlone(const TableReview& review, const FilteredRead& read) {
  IndexPlan plan{{read}};
  if (const std::optional<IndexDefinition> index = ExistingIndexFor(review, read)) {
    plan.index = *index;
    plan.exists = true;
    return plan;
  }
  std::optional<KeySchema> key;
  if (!read.equalities.empty()) {
    key = KeyFor(review, plan.reads);
  } else if (!read.rare.empty() && read.pattern->index.empty()) {
    key = KeySchema{{review.table.key.attributes[0]}};
  }
  if (!key || !Narrows(review, read, *key)) {
    if (read.obstacles.empty()) return std::nullopt;
    plan.obstacle = absl::StrJoin(read.obstacles, "; ");
  } else if (read.pattern->consistent) {
    plan.obstacle = "the read is strongly consistent, and a global index never is";
  } else {
    plan.index.key = *key;
  }
  return plan;
}

void Complete(const TableReview& review, IndexPlan& plan) {
  for (const FilteredRead& read : plan.reads) Widen(plan.wanted, WantedFrom(review, read));
  plan.index.name = "by";
  for (const KeyAttribute& key : plan.index.key.attributes) {
    plan.index.name += "-" + Identifier(key.name, "_");
  }
}

}  // namespace

const KeySchema& SourceKey(const TableReview& review, const AccessPattern& pattern) {
  const IndexDefinition* index = review.table.FindIndex(pattern.index);
  return index == nullptr ? review.table.key : index->key;
}

std::optional<Names> WantedFrom(const TableReview& review, const FilteredRead& read) {
  std::optional<Names> wanted = WantedBy(*read.pattern);
  const IndexDefinition* source = review.table.FindIndex(read.pattern->index);
  if (!wanted && source != nullptr && source->projection != ProjectionType::kAll &&
      !read.pattern->fetches) {
    wanted = NamesOf(source->key.attributes);
    wanted->insert(source->included.begin(), source->included.end());
  }
  if (!wanted) return wanted;
  if (std::ranges::count(read.pattern->projection, read.rare) == 0) wanted->erase(read.rare);
  for (const AttributeUse& use : read.pattern->key) wanted->insert(use.attribute);
  return wanted;
}

std::optional<IndexDefinition> ExistingIndexFor(const TableReview& review,
                                                const FilteredRead& read) {
  const TableDefinition& table = review.table;
  if (read.pattern->kind == AccessKind::kScan && read.pattern->index.empty() &&
      read.equalities.contains(table.key.attributes[0].name)) {
    return ModelOfTable(table).index;
  }
  const std::optional<Names> wanted = WantedFrom(review, read);
  for (const IndexDefinition& index : table.indexes) {
    const auto holds = [&](const std::string& name) { return table.Projects(index, name); };
    const bool is_source = index.name == read.pattern->index && !read.pattern->key.empty();
    if (read.rare.empty() && !is_source && !(index.global && read.pattern->consistent) &&
        (wanted ? std::ranges::all_of(*wanted, holds) : index.projection == ProjectionType::kAll) &&
        Serves(review, index.key, read)) {
      return index;
    }
  }
  return std::nullopt;
}

Names KeyConditionOf(const FilteredRead& read, const KeySchema& key) {
  Names names;
  for (const KeyAttribute& attribute : key.attributes) {
    const bool equal = read.equalities.contains(attribute.name);
    const bool in_sort_key = names.size() >= key.partition_count;
    if (equal || (in_sort_key && read.ranges.contains(attribute.name)))
      names.insert(attribute.name);
    if (!equal) break;
  }
  return names;
}

Names LeftToFilter(const FilteredRead& read, const KeySchema& key) {
  const Names condition = KeyConditionOf(read, key);
  Names names;
  for (const auto* uses : {&read.pattern->key, &read.pattern->filter}) {
    for (const AttributeUse& use : *uses) {
      if (!condition.contains(use.attribute) && use.attribute != read.rare) {
        names.insert(use.attribute);
      }
    }
  }
  return names;
}

// The log counts only what passed the whole filter, so with some of it left over the values of the
// key's attributes are taken to be equally common.
double ItemsMatched(const TableReview& review, const FilteredRead& read, const KeySchema& key) {
  const double returned = read.stats->items_returned;
  if (LeftToFilter(read, key).empty() || !read.rare.empty()) return returned;
  double matched = read.stats->items_read;
  for (const std::string& name : KeyConditionOf(read, key)) {
    if (std::ranges::count(read.pattern->filter, name, &AttributeUse::attribute) == 0) continue;
    const double distinct = review.DistinctValues(name);
    if (distinct >= kManyValues || distinct == 0) return returned;
    matched /= read.equalities.contains(name) ? distinct : 2;
  }
  return std::max(matched, returned);
}

std::vector<IndexPlan> PlanReads(const TableReview& review, std::vector<FilteredRead> reads) {
  std::ranges::stable_sort(reads, {}, [](const FilteredRead& read) {
    return std::pair(read.equalities.size(), !read.order.empty());
  });
  std::vector<IndexPlan> plans;
  for (const FilteredRead& read : reads) {
    std::optional<IndexPlan> alone = PlanAlone(review, read);
    if (!alone) continue;
    const bool is_new = !alone->exists && alone->obstacle.empty() && !read.equalities.empty();
    const auto joins = [&](IndexPlan& plan) {
      if (is_new) return Join(review, read, plan);
      const bool same = plan.index == alone->index && plan.exists == alone->exists &&
                        plan.obstacle == alone->obstacle &&
                        plan.reads[0].pattern->filter == read.pattern->filter;
      if (same) plan.reads.push_back(read);
      return same;
    };
    if (std::ranges::none_of(plans, joins)) plans.push_back(*std::move(alone));
  }
  for (IndexPlan& plan : plans) {
    if (!plan.exists && plan.obstacle.empty()) Complete(review, plan);
  }
  return plans;
}

}  // namespace dowser::dynamodb

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "suggest/dynamodb/key_template.h"
#include "suggest/dynamodb/read_costs.h"
#include "suggest/dynamodb/read_fixes.h"

namespace dowser::dynamodb {
namespace {

Rewrite RewriteWith(const FilteredRead& read, const BuiltKey& key) {
  Rewrite rewrite{&read, key.index.name};
  const auto ask = [&](const KeyAttribute& part, const std::string& op, const std::string& text) {
    rewrite.conditions.emplace_back(part.name, op);
    rewrite.tokens.push_back(part.name);
    rewrite.values.emplace_back(part.name, text);
  };
  ask(key.index.key.attributes.front(), "=", key.partition);
  if (!key.sort_op.empty()) ask(key.index.key.attributes.back(), key.sort_op, key.sort);
  for (const auto* uses : {&read.pattern->key, &read.pattern->filter}) {
    for (const AttributeUse& use : *uses) {
      const bool is_key = key.index.key.Find(use.attribute) != nullptr;
      if (key.taken.contains(use.attribute) || (is_key && uses == &read.pattern->key)) continue;
      (is_key ? rewrite.test_in_app : rewrite.still_filter).insert(use.attribute);
    }
  }
  return rewrite;
}

// Returns what AddReadCosts() does.
bool AddRewriteAndCosts(const TableReview& review, const FilteredRead& read, const BuiltKey& key,
                        bool exists, Advice& advice) {
  const Rewrite rewrite = RewriteWith(read, key);
  AddRewrites(review, {rewrite}, advice.finding.fix);
  IndexModel model{.index = key.index, .types = read.types()};
  // An entry moves when one of the attributes in its key changes.
  model.index.key = {{}, 0};
  for (const std::string& name : key.taken) {
    if (read.equalities.contains(name)) model.index.key.attributes.push_back({name});
  }
  model.index.key.partition_count = model.index.key.attributes.size();
  if (!exists) {
    if (!read.order.empty()) model.index.key.attributes.push_back({read.order});
    if (read.rare_op == "attribute_exists") model.only_with = read.rare;
    if (read.rare_op == "attribute_not_exists") model.only_without = read.rare;
    model.extra_bytes = static_cast<double>(key.partition.size() + key.sort.size());
    for (const KeyAttribute& part : key.index.key.attributes) {
      model.extra_bytes += static_cast<double>(part.name.size());
    }
  }
  const bool is_exact = rewrite.still_filter.empty() && rewrite.test_in_app.empty();
  return AddReadCosts(
      review, {{&read, 1}, model, exists, is_exact, key.sharded ? kProposedShards : 1}, advice);
}

bool IsNumber(const TableReview& review, const std::string& attribute) {
  const auto found = review.workload.attributes.find(attribute);
  return found != review.workload.attributes.end() &&
         std::ranges::count(found->second.types, "N") > 0;
}

}  // namespace

bool FixByPresentKey(const TableReview& review, const FilteredRead& read, const BuiltKey& key,
                     Advice& advice) {
  const KeySchema& schema = key.index.key;
  std::string condition = absl::StrFormat("%s = \"%s\"", schema.attributes[0].name, key.partition);
  if (!key.sort_op.empty()) {
    absl::StrAppend(
        &condition, " AND ",
        ConditionText(schema.attributes.back().name, key.sort_op, "\"" + key.sort + "\"", ""));
  }
  advice.finding.fix.advice = absl::StrFormat(
      "the keys already hold what the filter asks for: query %s with %s",
      key.index.name.empty() ? "the table" : "the index " + key.index.name, condition);
  if (!key.index.name.empty()) advice.finding.evidence.emplace_back("index", key.index.name);
  return AddRewriteAndCosts(review, read, key, /*exists=*/true, advice);
}

bool FixByNewKey(TableReview& review, const FilteredRead& read, Advice& advice) {
  BuiltKey key = NewKeyFor(review, read);
  std::optional<Names> wanted = WantedFrom(review, read);
  const std::optional<IndexDefinition> slot =
      review.TakeSlot(read.types(), wanted, /*needs_sort_key=*/!read.order.empty(), advice);
  if (!slot) return true;
  key.index = *slot;

  Fix& fix = advice.finding.fix;
  const std::vector<KeyAttribute>& parts = slot->key.attributes;
  JsonText::Members keys = {{parts[0].name, key.partition}};
  fix.advice = advice.change.create.empty()
                   ? absl::StrFormat("the index %s is free%s", slot->name, ForTypes(read.types()))
                   : absl::StrFormat("create the index %s (%s)", slot->name, Describe(*slot));
  absl::StrAppendFormat(&fix.advice, ": write %s = \"%s\"", parts[0].name, key.partition);
  if (parts.size() > 1) {
    keys.emplace_back(parts[1].name, key.sort);
    absl::StrAppendFormat(&fix.advice, " and %s = \"%s\"%s", parts[1].name, key.sort,
                          IsNumber(review, read.order) ? ", padded with zeros" : "");
  }
  if (!read.rare.empty()) absl::StrAppend(&fix.advice, ", but only while ", RareCondition(read));
  fix.advice += ", in existing items too, and query that";
  if (key.sharded) {
    absl::StrAppendFormat(
        &fix.advice,
        "; {shard} is 0 to %d, by a hash of the item's key, so query each and merge the results",
        kProposedShards - 1);
  }
  fix.caution =
      "a write fails if an index's key is NULL, \"\" or not a string, so leave the keys out of an "
      "item that lacks their values";
  fix.details.emplace_back("keys", JsonText::Object(keys));
  if (!read.rare.empty()) fix.details.emplace_back("keys_while", RareCondition(read));
  return AddRewriteAndCosts(review, read, key, /*exists=*/false, advice);
}

}  // namespace dowser::dynamodb

// The rules about the table's own key: read-index-then-write and mutable-key.

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "suggest/dynamodb/capacity.h"
#include "suggest/dynamodb/entity_types.h"
#include "suggest/dynamodb/key_template.h"
#include "suggest/dynamodb/table_review.h"

namespace dowser::dynamodb {
namespace {

// A condition on more than the item's existence makes a stale read harmless.
bool IsGuarded(const TableReview& review, const AccessPattern& write) {
  return std::ranges::any_of(write.filter, [&](const AttributeUse& use) {
    return review.table.key.Find(use.attribute) == nullptr &&
           !review.NamesEntityType(use.attribute);
  });
}

// What a read finds its items by: the attributes of its key condition, or the values in them.
Names LookedUpBy(const TableReview& review, const AccessPattern& read, const std::string& type) {
  Names names;
  for (const AttributeUse& use : read.key) {
    if (use.op != "=") continue;
    const std::vector<std::string> values =
        PlaceholdersOf(TemplateOf(review.workload, type, use.attribute));
    const auto is_named = [](const std::string& value) { return !value.starts_with('?'); };
    if (!values.empty() && std::ranges::all_of(values, is_named)) {
      names.insert(values.begin(), values.end());
    } else {
      names.insert(use.attribute);
    }
  }
  return names;
}

struct IndexLedWrites {
  bool is_firm = false;
  double read_units = 0;
  Names lookup;
  Names requests;
  std::vector<Origin> origins;
};

// A test often reads an index to check it, and then goes on to change the item. So a write counts
// only if it goes to the read's results, and is firm only if it never comes without that read.
void AddIndexLedWrite(const TableReview& review, const AccessPattern& read,
                      const PatternStats& stats, const FollowUp& next,
                      std::map<std::string, IndexLedWrites>& by_type) {
  const auto write = review.workload.patterns.find(next.pattern);
  const auto is_asked = [&](const KeyAttribute& part) {
    return std::ranges::count(read.key, AttributeUse{part.name, "="}) > 0;
  };
  // Deletes are left out, as tests clean up that way.
  if ((next.pattern.kind != AccessKind::kPut && next.pattern.kind != AccessKind::kUpdate) ||
      write == review.workload.patterns.end() || read.key.empty() ||
      std::ranges::all_of(review.table.key.attributes, is_asked) ||
      3 * next.items < 2 * next.results || IsGuarded(review, next.pattern)) {
    return;
  }
  const double share = Ratio(next.items, std::max(next.items, write->second.overwrites));
  if (3 * share < 1) return;
  const std::string type = next.pattern.types.empty() ? "" : next.pattern.types[0];
  IndexLedWrites& found = by_type[type];
  found.is_firm |= share >= 0.8 && 2 * next.doubts < next.items;
  found.read_units += stats.units() * std::min(1.0, next.reads / stats.count);
  found.lookup.merge(LookedUpBy(review, read, type));
  found.requests.insert(absl::StrCat(Describe(read), ", then ", Describe(next.pattern)));
  found.origins.insert(found.origins.end(), next.origins.begin(), next.origins.end());
}

void ReportIndexLedWrites(TableReview& review, const IndexDefinition& index) {
  std::map<std::string, IndexLedWrites> by_type;
  for (const auto& [pattern, stats] : review.workload.patterns) {
    if (pattern.index != index.name) continue;
    for (const FollowUp& next : stats.follow_ups)
      AddIndexLedWrite(review, pattern, stats, next, by_type);
  }
  for (const auto& [type, found] : by_type) {
    Advice& advice = review.Report(
        kReadIndexThenWrite, AsTypes(type), index.name,
        absl::StrFormat(
            "a read of the index %s%s finds the key for a write; the index may be stale, "
            "so the write can miss a new item or hit one that no longer matches",
            index.name, ForTypes(AsTypes(type))));
    Finding& finding = advice.finding;
    if (!found.is_firm) {
      finding.severity = Severity::kNote;
      finding.message += "; ignore this if only a test makes that read";
    }
    advice.finding.origins = found.origins;
    finding.queries.assign(found.requests.begin(), found.requests.end());
    finding.evidence.emplace_back("index", index.name);
    finding.fix.advice = absl::StrFormat(
        "give the write the condition that %s still matches; or key the item, or a pointer to it, "
        "by "
        "that, and find it with a consistent GetItem",
        Listed(found.lookup));
    review.AddCosts(advice, {.before = {.reads = found.read_units}});
  }
}

void ReportMoves(TableReview& review, const Moves& moves) {
  const Names changed(moves.changed.begin(), moves.changed.end());
  Names keys;
  for (const std::string& name : changed) {
    const std::string text = TemplateOf(review.workload, moves.type, name);
    keys.insert(text == Placeholder(name) ? name : absl::StrFormat("%s (%s)", name, text));
  }
  Advice& advice =
      review.Report(kMutableKey, AsTypes(moves.type), Listed(changed),
                    absl::StrFormat("a delete and a put%s only move an item to a new %s%s",
                                    ForTypes(AsTypes(moves.type)), Listed(keys),
                                    moves.transactions < moves.count
                                        ? "; a failure between the two loses or doubles the item"
                                        : ""));
  // To give an item to another owner is rare, and a transaction is the way to do it.
  if (moves.certain == 0) advice.finding.severity = Severity::kNote;
  advice.finding.origins = moves.origins;
  advice.finding.evidence.emplace_back("attributes", JsonText::Array(changed));
  advice.finding.fix.advice = absl::StrFormat(
      "key the item by something that never changes, and put the changing part of %s in the sort "
      "key of a global index; a move is then one UpdateItem",
      Listed(changed));
  const auto bytes = static_cast<size_t>(moves.bytes / moves.count);
  const double update = TableWriteUnits(bytes, /*transactional=*/false);
  const double key_entry = IndexWriteUnits({1, 1, /*key_changed=*/true});
  review.AddCosts(advice,
                  {{.writes = moves.units}, {.writes = moves.count * (update + key_entry)}});
  advice.finding.cost += "; that is with a KEYS_ONLY index";
}

}  // namespace

void ReviewKeys(TableReview& review) {
  for (const IndexDefinition& index : review.table.indexes) {
    if (index.global) ReportIndexLedWrites(review, index);
  }
  for (const Moves& moves : review.workload.moves) {
    // A log of 0.1.0 also counts items that are alike by chance.
    if (moves.certain + moves.transactions > 0 || review.IsEnough(moves.count))
      ReportMoves(review, moves);
  }
}

}  // namespace dowser::dynamodb

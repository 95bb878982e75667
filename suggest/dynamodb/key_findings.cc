// The rules about the choice of keys: read-index-then-write, mutable-key and hot-partition.

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "suggest/dynamodb/capacity.h"
#include "suggest/dynamodb/index_limits.h"
#include "suggest/dynamodb/table_review.h"

namespace dowser::dynamodb {
namespace {

// The share of writes from which their partition key is nearly constant.
constexpr double kNearlyConstant = 0.8;

// A condition on more than the item's existence makes a stale read harmless.
bool IsGuarded(const TableDefinition& table, const AccessPattern& write) {
  return std::ranges::any_of(write.filter, [&](const AttributeUse& use) {
    return table.key.Find(use.attribute) == nullptr;
  });
}

struct IndexLedWrites {
  double reads = 0;
  double unguarded_reads = 0;
  double read_units = 0;
  Names lookup;  // The attributes that the reads find items by.
  Names requests;
  std::vector<Origin> origins;
};

// Deletes are left out, as tests clean up that way.
void AddIndexLedWrites(const TableReview& review, const AccessPattern& read,
                       const PatternStats& stats, IndexLedWrites& found) {
  Names lookup;
  for (const AttributeUse& use : read.key) {
    if (use.op == "=") lookup.insert(use.attribute);
  }
  if (lookup.empty() || std::ranges::includes(lookup, NamesOf(review.table.key.attributes))) return;
  IndexLedWrites led;
  double items = 0;
  for (const FollowUp& next : stats.follow_ups) {
    if (next.pattern.kind != AccessKind::kPut && next.pattern.kind != AccessKind::kUpdate) continue;
    items += next.items;
    led.reads += next.reads + next.read_backs;
    if (!IsGuarded(review.table, next.pattern)) led.unguarded_reads += next.occurrences();
    led.requests.insert(absl::StrCat(Describe(read), ", then ", Describe(next.pattern)));
  }
  // Now and then, a write happens to follow a read of the same item.
  if (items == 0 || 3 * items < stats.watched_items) return;
  found.reads += led.reads;
  found.unguarded_reads += led.unguarded_reads;
  found.read_units += stats.units() * std::min(1.0, led.reads / stats.count);
  found.lookup.merge(lookup);
  found.requests.merge(led.requests);
  found.origins.insert(found.origins.end(), stats.origins.begin(), stats.origins.end());
}

void ReportIndexLedWrites(TableReview& review, const IndexDefinition& index) {
  IndexLedWrites found;
  for (const auto& [pattern, stats] : review.workload.patterns) {
    if (pattern.index == index.name) AddIndexLedWrites(review, pattern, stats, found);
  }
  if (found.unguarded_reads < 2 && !review.IsPattern(found.reads)) return;
  Advice& advice = review.Report(
      kReadIndexThenWrite, index.name,
      absl::StrFormat("%s of the index %s found the key for a write; the index may be stale, so "
                      "the write can miss a new item or hit one that no longer matches",
                      Times(found.reads, "read", "reads"), index.name),
      found.unguarded_reads);
  advice.finding.queries.assign(found.requests.begin(), found.requests.end());
  advice.finding.origins = found.origins;
  advice.finding.evidence.emplace_back("index", index.name);
  advice.finding.fix.advice = absl::StrFormat(
      "key the table by what its writers know, %s, and index the present key instead; until then, "
      "give each write the condition that the item still matches",
      Listed(found.lookup));
  review.AddCosts(advice, {.before = {.reads = found.read_units}});
}

void ReportMoves(TableReview& review, const Moves& moves) {
  // Items with little in them are now and then alike by chance.
  if (moves.count < 5 || 3 * moves.count < review.workload.exchanges) return;
  // The same content under one new key after another is most often the fixture of many tests.
  const double occurrences = WithoutReadBacks(moves.count, moves.repeats);
  if (occurrences < 5 && moves.changed.size() == review.table.key.attributes.size()) return;
  const Names changed(moves.changed.begin(), moves.changed.end());
  Advice& advice = review.Report(
      kMutableKey, Listed(changed),
      absl::StrFormat("%s only moved an item to a new %s%s",
                      Times(moves.count, "delete and put", "deletes and puts"), Listed(changed),
                      moves.transactions < moves.count
                          ? "; a failure between the two loses or doubles the item"
                          : ""),
      occurrences);
  advice.finding.origins = moves.origins;
  advice.finding.evidence.emplace_back("attributes", JsonText::Array(changed));
  advice.finding.fix.advice = absl::StrFormat(
      "key a new table by something that never changes, and keep the changing part of %s in an "
      "attribute that a global index is keyed on; a move is then one UpdateItem",
      Listed(changed));
  const auto bytes = static_cast<size_t>(moves.bytes / moves.count);
  const double update = TableWriteUnits(bytes, /*transactional=*/false);
  const double key_entry = IndexWriteUnits({1, 1, /*key_changed=*/true});
  review.AddCosts(advice,
                  {{.writes = moves.units}, {.writes = moves.count * (update + key_entry)}});
  advice.finding.cost += "; that is with a KEYS_ONLY index";
}

bool NameHas(const KeyAttribute& key, std::initializer_list<const char*> words) {
  const std::string name = absl::AsciiStrToLower(key.name);
  return std::ranges::any_of(words,
                             [&](const char* word) { return absl::StrContains(name, word); });
}

bool IsNamedLikeCategory(const KeyAttribute& key) {
  return NameHas(key, {"status", "state", "type", "kind"});
}

bool IsNamedLikeIdentifier(const KeyAttribute& key) {
  return !IsNamedLikeCategory(key) &&
         (absl::EndsWithIgnoreCase(key.name, "id") ||
          NameHas(key, {"user", "customer", "owner", "account", "author", "name"}));
}

// Tests often have one user or one collection, so a key that is constant in them is so in
// production only if it looks the part.
bool LooksConstant(const TableReview& review, const KeySchema& key, const PartitionStats& stats) {
  if (2 * stats.label_writes > stats.hottest()) return true;
  if (2 * stats.identifier_writes > stats.hottest() ||
      std::ranges::any_of(key.partition(), IsNamedLikeIdentifier)) {
    return false;
  }
  const bool is_table_key = key.attributes[0] == review.table.key.attributes[0];
  return std::ranges::all_of(key.partition(), IsNamedLikeCategory) ||
         (!is_table_key && stats.distinct == 1) || review.IsPattern(stats.items / 5);
}

// `index` is null for the table.
void ReportHotPartition(TableReview& review, const IndexDefinition* index) {
  const auto found = review.workload.partitions.find(index ? index->name : "");
  if (found == review.workload.partitions.end()) return;
  const PartitionStats& stats = found->second;
  const KeySchema& key = index ? index->key : review.table.key;
  const double share = std::min(1.0, Ratio(stats.hottest(), stats.writes));
  const bool has_few_values = stats.distinct <= 3 && review.IsPattern(stats.hottest()) &&
                              (2 * stats.label_writes > stats.hottest() ||
                               std::ranges::all_of(key.partition(), IsNamedLikeCategory));
  if ((share < kNearlyConstant && !has_few_values) || !review.IsPattern(stats.items)) return;
  const double limit =
      std::round(Ratio(kPartitionWriteUnitsPerSecond * review.writes(), share * stats.units));
  if (limit == 0) return;

  const std::string names = Listed(NamesOf(key.partition()));
  std::string message = absl::StrFormat(
      "%.0f%% of the %s to %s have the same partition key (%s), so at about %s writes a second ",
      100 * share, Times(stats.writes, "write", "writes"),
      index ? "the index " + index->name : "the table", names, Figure(limit));
  message += index ? "the index throttles, and then throttles the table" : "the table throttles";
  if (index == nullptr && review.table.HasLocalIndex()) {
    message += "; with a local index, that key's items can never pass 10 GB";
  }
  Finding& finding = review.Report(kHotPartition, found->first, message, stats.items).finding;
  if (index != nullptr) finding.evidence.emplace_back("index", index->name);
  finding.origins = stats.origins;
  finding.evidence.emplace_back("share", share);
  finding.evidence.emplace_back("throttles_at_writes_per_second", limit);

  // Each shard is to run at half of its limit.
  const double rate = review.scale.writes_per_second;
  const double shards = rate > 0 ? std::max(2.0, std::ceil(2 * rate / limit)) : 10;
  finding.evidence.emplace_back("shards", shards);
  finding.fix.advice = absl::StrFormat(
      "choose a partition key with many values, or shard this one: append #0 to #%s to %s by a "
      "hash of each item's identity, and query every shard and merge the results",
      Figure(shards - 1), names);
  const bool takes_few_writes = 4 * stats.writes < review.writes();
  if (!LooksConstant(review, key, stats)) {
    finding.severity = Severity::kNote;
    finding.message += "; ignore this if only the tests keep to one value";
  } else if (rate > 0 ? 2 * rate < limit : takes_few_writes) {
    finding.severity = Severity::kNote;
  }
  if (rate > 0)
    absl::StrAppendFormat(&finding.message, "; production makes %s a second", Figure(rate));
}

}  // namespace

void ReviewKeys(TableReview& review) {
  ReportHotPartition(review, nullptr);
  for (const IndexDefinition& index : review.table.indexes) {
    if (!index.global) continue;
    ReportHotPartition(review, &index);
    ReportIndexLedWrites(review, index);
  }
  for (const Moves& moves : review.workload.moves) ReportMoves(review, moves);
}

}  // namespace dowser::dynamodb

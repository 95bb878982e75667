// hot-partition.

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "suggest/dynamodb/built_key.h"
#include "suggest/dynamodb/entity_types.h"
#include "suggest/dynamodb/index_limits.h"
#include "suggest/dynamodb/key_template.h"
#include "suggest/dynamodb/table_review.h"

namespace dowser::dynamodb {
namespace {

// The share of writes from which their partition key is nearly constant.
constexpr double kNearlyConstant = 0.75;
constexpr double kFewConstants = 8;
// Fewer items under one of the table's own keys are singletons, such as settings and counters.
constexpr double kLeastItems = 3;

// The writes of one entity type to the table, or to a global index.
class PartitionReviewer {
 public:
  PartitionReviewer(TableReview& review, const IndexDefinition* index, const std::string& type,
                    const PartitionStats& stats)
      : review_(review),
        index_(index),
        type_(type),
        stats_(stats),
        key_(index ? index->key : review.table.key),
        share_(std::min(1.0, Ratio(stats.hottest(), stats.writes))) {}

  void Review() {
    const bool is_constant = IsConstant();
    if (!is_constant && !IsSuspicious()) return;
    const double limit =
        std::round(Ratio(kPartitionWriteUnitsPerSecond * review_.writes(), share_ * stats_.units));
    if (limit == 0) return;
    Advice& advice =
        review_.Report(kHotPartition, AsTypes(type_), index_ ? index_->name : "", Message());
    advice.finding.origins = stats_.origins;
    Finding& finding = advice.finding;
    if (index_ != nullptr) finding.evidence.emplace_back("index", index_->name);
    finding.evidence.emplace_back("attributes", JsonText::Array(NamesOf(key_.partition())));
    finding.evidence.emplace_back("share", share_);
    finding.evidence.emplace_back("throttles_at_writes_per_second", limit);

    const double rate = review_.scale.writes_per_second;
    // Each shard is to run at half of its limit.
    AddFix(rate > 0 ? std::max(2.0, std::ceil(2 * rate / limit)) : kProposedShards, finding);
    if (!is_constant) {
      finding.severity = Severity::kNote;
      finding.message += "; ignore this if only the tests keep to one value";
    } else if (rate > 0 ? 2 * rate < limit : IsSparse()) {
      finding.severity = Severity::kNote;
    }
    if (rate > 0)
      absl::StrAppendFormat(&finding.message, "; production makes %s a second", Figure(rate));
  }

 private:
  bool IsConstant() const {
    return 2 * stats_.label_writes > stats_.hottest() &&
           (share_ >= kNearlyConstant || stats_.distinct <= kFewConstants) &&
           (index_ != nullptr || stats_.items >= kLeastItems);
  }

  // One word or date for all, which may be only the tests' choice.
  bool IsSuspicious() const {
    return 2 * stats_.word_writes > stats_.hottest() && share_ >= kNearlyConstant &&
           (index_ != nullptr ? stats_.items >= kLeastItems : review_.IsEnough(stats_.items));
  }

  // A constant key is the usual way to list the few items that are in some state.
  bool IsSparse() const {
    const Membership membership = MembershipOf(review_.workload, type_, key_);
    return index_ != nullptr && membership.share > 0 &&
           (membership.leaves || membership.share < kNearlyConstant);
  }

  std::string KeyText() const {
    const std::string& name = key_.attributes[0].name;
    const std::string text = TemplateOf(review_.workload, type_, name);
    if (key_.partition_count > 1 || text == Placeholder(name))
      return Listed(NamesOf(key_.partition()));
    return absl::StrFormat("%s = \"%s\"", name, text);
  }

  std::string Message() const {
    const std::string place =
        (index_ ? "the index " + index_->name : "the table") + ForTypes(AsTypes(type_));
    std::string message =
        share_ >= kNearlyConstant
            ? absl::StrFormat("%.0f%% of the writes to %s have the same partition key",
                              100 * share_, place)
            : absl::StrFormat("the writes to %s have only a few partition keys", place);
    absl::StrAppendFormat(
        &message, " (%s), so at about %s such writes a second %s", KeyText(),
        Figure(std::round(kPartitionWriteUnitsPerSecond * stats_.writes / (share_ * stats_.units))),
        index_ ? "the index throttles, and then throttles the table" : "it throttles");
    if (index_ == nullptr && review_.table.HasLocalIndex()) {
      message += "; with a local index, that key's items can never pass 10 GB";
    }
    return message;
  }

  void AddFix(double shards, Finding& finding) const {
    const std::string& name = key_.attributes[0].name;
    std::string text = TemplateOf(review_.workload, type_, name);
    text += (text.ends_with('#') ? "" : "#") + Placeholder(kShardValue);
    finding.evidence.emplace_back("shards", shards);
    finding.fix.advice = absl::StrFormat(
        "choose a partition key with many values, or shard this one: write %s = \"%s\", where "
        "{shard} "
        "is 0 to %s by a hash of the item's identity, and query every shard and merge the results",
        name, text, Figure(shards - 1));
    finding.fix.details.emplace_back("keys", JsonText::Object({{name, text}}));
  }

  TableReview& review_;
  const IndexDefinition* index_;
  const std::string& type_;
  const PartitionStats& stats_;
  const KeySchema& key_;
  const double share_;
};

}  // namespace

void ReviewPartitions(TableReview& review) {
  for (const auto& [place, stats] : review.workload.partitions) {
    const auto& [name, type] = place;
    const IndexDefinition* index = review.table.FindIndex(name);
    if (name.empty() || index != nullptr) PartitionReviewer(review, index, type, stats).Review();
  }
}

}  // namespace dowser::dynamodb

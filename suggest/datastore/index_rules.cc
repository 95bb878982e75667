#include "suggest/datastore/index_rules.h"

#include <algorithm>
#include <functional>
#include <optional>

#include "absl/container/inlined_vector.h"

namespace dowser::datastore {
namespace {

uint64_t NameHash(const std::string& name) { return std::hash<std::string>()(name); }
uint64_t BitOfHash(uint64_t name_hash) { return uint64_t{1} << (name_hash % 64); }

uint64_t NameBits(const std::vector<std::string>& names) {
  uint64_t bits = 0;
  for (const std::string& name : names) bits |= BitOfHash(NameHash(name));
  return bits;
}

// The hash of a list of columns, from that of the columns after this one. Unlike the hash of an
// ending, it depends on their order and directions.
uint64_t HashedBefore(uint64_t name_hash, Direction direction, uint64_t rest) {
  return (rest * 3 + static_cast<uint64_t>(direction)) * 0x9E3779B97F4A7C15 + name_hash;
}

// None unless every column of the postfix has a fixed place and direction.
std::optional<uint64_t> ArrangementOf(const Postfix& postfix) {
  uint64_t hash = 0;
  for (size_t left = postfix.size(); left > 0; --left) {
    if (postfix[left - 1].role != Role::kSort) return std::nullopt;
    const IndexColumn& column = postfix[left - 1].column;
    hash = HashedBefore(NameHash(column.property), column.direction, hash);
  }
  return hash;
}

struct MergeMember {
  size_t position;
  NeedParts parts;
  bool has_needs_scope;  // It is an ancestor index if, and only if, the need has an ancestor.
};

// Usable indexes that end in the same columns, so that they can be merged.
struct MergeGroup {
  std::span<const IndexColumn> postfix;
  std::vector<MergeMember> members;
  NeedParts given;
  size_t complete_at = 0;  // How many members it took to meet the need; 0 while it is not met.
};

NeedParts GivenBy(std::span<const MergeMember> members) {
  NeedParts given;
  for (const MergeMember& member : members) given |= member.parts;
  return given;
}

// Few of `members` that together give all that they all give: the widest first.
std::vector<size_t> FewestMembers(std::span<const MergeMember> members) {
  std::vector<size_t> chosen;
  NeedParts given;
  while (true) {
    const auto best = std::ranges::max_element(
        members, {}, [&](const MergeMember& member) { return (member.parts & ~given).count(); });
    if (!chosen.empty() && (best->parts & ~given).none()) break;
    chosen.push_back(best->position);
    given |= best->parts;
  }
  std::ranges::sort(chosen);
  return chosen;
}

// REQUIRES: `members` meet `need`.
Match ServedBy(std::span<const MergeMember> members, const IndexNeed& need) {
  std::vector<MergeMember> alike;
  std::ranges::copy_if(members, std::back_inserter(alike), &MergeMember::has_needs_scope);
  if (GivenBy(alike) != GivenBy(members)) return {Verdict::kServed, FewestMembers(members)};
  Match match{Verdict::kServed, FewestMembers(alike)};
  match.sure = match.used.size() == 1 || need.merging == Merging::kSure;
  return match;
}

// Google's emulators disagree on an inequality with distinct-on and no sort. Only the perfect
// arrangement is trusted there.
bool OnlyPerfectIsTrusted(const QueryShape& shape, const IndexNeed& need) {
  return !shape.distinct_on.empty() && !need.postfix.empty() &&
         need.postfix[0].role == Role::kLeadingRange;
}

}  // namespace

std::vector<Index> PerfectIndexes(const QueryShape& shape) { return MakePlan({}, shape).missing; }

std::vector<size_t> PositionsOfLikely(std::span<const Index> declared, const QueryShape& shape) {
  std::vector<size_t> positions;
  std::vector<std::string> names = QueriedProperties(shape);
  names.insert(names.end(), {std::string(kKeyProperty), shape.vector_property});
  for (size_t i = 0; i < declared.size(); ++i) {
    const Index& index = declared[i];
    if (index.kind != shape.kind) continue;
    if (index.columns.empty() || std::ranges::count(names, index.columns[0].property) > 0)
      positions.push_back(i);
  }
  return positions;
}

Plan MakePlan(std::span<const Index> declared, const QueryShape& shape) {
  const std::vector<size_t> positions = PositionsOfLikely(declared, shape);
  Planner planner;
  for (const size_t position : positions) planner.Add(declared[position]);
  Plan plan = planner.MakePlan(shape);
  for (size_t& position : plan.used) position = positions[position];
  for (BranchPlan& branch : plan.branches) {
    for (size_t& position : branch.match.used) position = positions[position];
  }
  return plan;
}

Planner::Planner(std::span<const Index> indexes) {
  indexes_.reserve(indexes.size());
  for (const Index& index : indexes) Add(index);
}

void Planner::Add(Index index) {
  const std::span<const IndexColumn> columns = DeployedColumns(index);
  absl::InlinedVector<uint64_t, 8> prefix_bits = {0};
  absl::InlinedVector<uint64_t, 8> names;
  for (const IndexColumn& column : columns) {
    names.push_back(NameHash(column.property));
    prefix_bits.push_back(prefix_bits.back() | BitOfHash(names.back()));
  }
  uint64_t hash = ~NameHash(index.kind);
  uint64_t arrangement = 0;
  for (size_t prefix = columns.size();; --prefix) {
    endings_[hash].push_back({indexes_.size(), prefix_bits[prefix], arrangement});
    if (prefix == 0) break;
    hash += names[prefix - 1];
    arrangement = HashedBefore(names[prefix - 1], columns[prefix - 1].direction, arrangement);
  }
  indexes_.push_back(std::move(index));
}

std::span<const Planner::Ending> Planner::EndingsLike(const std::string& kind,
                                                      const Postfix& postfix) const {
  uint64_t hash = ~NameHash(kind);
  for (const NeededColumn& needed : postfix) hash += NameHash(needed.column.property);
  const auto found = endings_.find(hash);
  if (found == endings_.end()) return {};
  return found->second;
}

std::vector<size_t> Planner::Usable(const IndexNeed& need) const {
  const uint64_t allowed_bits = NameBits(need.equalities);
  const std::optional<uint64_t> arrangement = ArrangementOf(need.postfix);
  std::vector<size_t> usable;
  for (const Ending& ending : EndingsLike(need.kind, need.postfix)) {
    if ((ending.prefix_bits & ~allowed_bits) != 0) continue;
    if (arrangement && arrangement != ending.arrangement) continue;
    if (IsUsable(indexes_[ending.position], need)) usable.push_back(ending.position);
  }
  return usable;
}

std::vector<size_t> Planner::WithOrderingOf(const IndexNeed& need) const {
  std::vector<size_t> positions;
  for (const Ending& ending : EndingsLike(need.kind, need.postfix)) {
    if (HasOrderingOf(indexes_[ending.position], need)) positions.push_back(ending.position);
  }
  return positions;
}

std::vector<size_t> Planner::InDoubt(const QueryShape& shape, const Plan& plan) const {
  const auto is_unsure = [](const BranchPlan& branch) {
    return branch.match.verdict != Verdict::kUnserved && !branch.match.sure;
  };
  const bool is_sure =
      !plan.inferred && !HasIdleSort(shape) && std::ranges::none_of(plan.branches, is_unsure);
  if (is_sure && !plan.branches.empty()) return {};
  std::vector<std::string> names = QueriedProperties(shape);
  // What is left of sure plans is those of built-in indexes, where only a merge join can be spared.
  const size_t least_parts = is_sure ? 2 : 0;
  if (names.size() + shape.ancestor < least_parts) return {};
  if (!is_sure) names.emplace_back(kKeyProperty);
  if (!shape.vector_property.empty()) names.push_back(shape.vector_property);
  const uint64_t allowed_bits = NameBits(names);
  const auto is_queried = [&](const IndexColumn& column) {
    return std::ranges::count(names, column.property) > 0;
  };
  std::vector<size_t> positions;
  for (const Ending& ending : EndingsLike(shape.kind, {})) {
    if ((ending.prefix_bits & ~allowed_bits) != 0) continue;
    const Index& index = indexes_[ending.position];
    if (index.kind == shape.kind && (shape.ancestor || !index.ancestor) &&
        index.columns.size() + index.ancestor >= least_parts &&
        std::ranges::all_of(index.columns, is_queried)) {
      positions.push_back(ending.position);
    }
  }
  return positions;
}

Match Planner::Meet(const IndexNeed& need, const std::vector<bool>& absent) const {
  const size_t wanted = PartCount(need);
  const bool merges = need.merging == Merging::kSure || need.merging == Merging::kTolerated;
  std::vector<MergeGroup> groups;
  std::vector<size_t> completed;
  for (const size_t position : Usable(need)) {
    if (!absent.empty() && absent[position]) continue;
    const Index& index = indexes_[position];
    const std::span<const IndexColumn> postfix = PostfixOf(index, need);
    auto group = std::ranges::find_if(groups, [&](const MergeGroup& other) {
      return std::ranges::equal(other.postfix, postfix);
    });
    if (group == groups.end()) group = groups.insert(group, {postfix});
    const NeedParts parts = PartsGiven(index, need);
    group->members.push_back({position, parts, index.ancestor == need.ancestor});
    group->given |= parts;
    if (group->complete_at == 0 && (merges ? group->given : parts).count() == wanted) {
      group->complete_at = group->members.size();
      completed.push_back(group - groups.begin());
    }
  }
  if (!completed.empty()) {
    // The arrangement that was complete first wins, so that adding an index reorders no results.
    const MergeGroup& group = groups[completed[0]];
    const size_t eligible = completed.size() > 1 ? group.complete_at : group.members.size();
    return ServedBy(std::span(group.members).first(eligible), need);
  }
  for (const MergeGroup& group : groups) {
    if (group.given.count() == wanted && need.merging == Merging::kUnknown) {
      return {Verdict::kDisputed, FewestMembers(group.members)};
    }
  }
  return {};
}

BranchPlan Planner::PlanBranch(const QueryShape& shape, IndexNeed need,
                               const std::vector<bool>& absent) const {
  Match match = Meet(need, absent);
  if (need.precaution && match.verdict == Verdict::kUnserved) match.verdict = Verdict::kDisputed;
  if (match.verdict == Verdict::kServed && !OnlyPerfectIsTrusted(shape, need)) {
    const Index& first = indexes_[match.used[0]];
    return {ArrangedAs(first, std::move(need)), std::move(match)};
  }
  const Index perfect = PerfectIndex(need);
  need = ArrangedAs(perfect, std::move(need));
  if (match.verdict == Verdict::kServed) {
    const Match trusted = Meet(need, absent);
    match = trusted.verdict == Verdict::kServed ? trusted : Match{Verdict::kDisputed, match.used};
  }
  return {std::move(need), std::move(match)};
}

Plan Planner::MakePlan(const QueryShape& shape, const std::vector<bool>& absent) const {
  Plan plan{.inferred = RestsOnInference(shape)};
  std::span<const IndexColumn> served_by;
  for (IndexNeed& need : NeedsOf(shape)) {
    const auto& [arranged, match] =
        plan.branches.emplace_back(PlanBranch(shape, std::move(need), absent));
    plan.verdict = std::max(plan.verdict, match.verdict);
    for (const size_t position : match.used) {
      if (std::ranges::count(plan.used, position) == 0) plan.used.push_back(position);
    }
    if (match.verdict == Verdict::kServed) {
      if (!arranged.precaution) served_by = PostfixOf(indexes_[match.used[0]], arranged);
    } else if (Index index = PerfectIndex(arranged); std::ranges::count(plan.missing, index) == 0) {
      plan.missing.push_back(std::move(index));
    }
  }
  plan.order = ResultOrder(shape, served_by);
  return plan;
}

}  // namespace dowser::datastore

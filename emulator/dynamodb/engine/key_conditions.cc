#include "emulator/dynamodb/engine/key_conditions.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "emulator/dynamodb/errors.h"
#include "emulator/dynamodb/tables/key_checks.h"
#include "emulator/store/ordered_bytes.h"

namespace dowser::dynamodb {
namespace {

bool IsKeyOperator(Op op) {
  return (IsComparison(op) && op != Op::kNotEqual) || op == Op::kBetween || op == Op::kBeginsWith;
}

// The operator that says the same with its operands swapped.
Op Mirrored(Op op) {
  switch (op) {
    case Op::kLess:
      return Op::kGreater;
    case Op::kLessOrEqual:
      return Op::kGreaterOrEqual;
    case Op::kGreater:
      return Op::kLess;
    case Op::kGreaterOrEqual:
      return Op::kLessOrEqual;
    default:
      return op;
  }
}

absl::Status WhyNoKeyPredicate(const Expression& condition) {
  if (!IsKeyOperator(condition.op)) return errors::kKeyOperator(OpName(condition.op));
  for (const Expression& operand : condition.operands) {
    if (operand.op == Op::kSize) return errors::kKeyConditionOperation();
    if (operand.path.size() > 1) return errors::kKeyConditionNested();
  }
  const auto paths = std::ranges::count(condition.operands, Op::kPath, &Expression::op);
  if (paths > 1) {
    return errors::kKeyConditionOperands("Multiple attribute names used in one condition");
  }
  return errors::kKeyConditionOperands(
      paths == 0 ? "No key attribute specified"
                 : std::string(OpName(condition.op)) +
                       " operator must have the key attribute as its first operand");
}

const KeyPredicate* FindPredicate(std::span<const KeyPredicate> predicates,
                                  std::string_view attribute) {
  const auto found = std::ranges::find(predicates, attribute, &KeyPredicate::attribute);
  return found == predicates.end() ? nullptr : &*found;
}

absl::Status AppendPredicates(const Expression& condition, KeyPredicates& predicates) {
  if (condition.op == Op::kAnd) {
    for (const Expression& part : condition.operands) {
      RETURN_IF_ERROR(AppendPredicates(part, predicates));
    }
    return absl::OkStatus();
  }
  const std::optional<KeyPredicate> predicate = AsKeyPredicate(condition);
  if (!predicate) return WhyNoKeyPredicate(condition);
  predicates.push_back(*predicate);
  return absl::OkStatus();
}

// Only the last sort attribute that has a predicate may lack an equality.
absl::Status CheckSortPrefix(const KeySchema& schema, std::span<const KeyPredicate> predicates) {
  std::vector<absl::string_view> gaps;
  for (const KeyAttribute& key : schema.sort()) {
    const KeyPredicate* predicate = FindPredicate(predicates, key.name);
    if (predicate != nullptr && !gaps.empty()) {
      return errors::kKeyConditionGap(absl::StrJoin(gaps, ", "), key.name);
    }
    const bool last = &key == &schema.attributes.back();
    if (!last && (predicate == nullptr || predicate->op != Op::kEqual)) gaps.emplace_back(key.name);
  }
  return absl::OkStatus();
}

// Narrows `range` by a predicate on the attribute whose piece follows `prefix`.
void Narrow(const std::string& prefix, const KeyPredicate& predicate, KeyRange& range) {
  std::string low = prefix;
  AppendKeyPiece(predicate.value, low);
  const Op op = predicate.op;
  constexpr size_t kTerminatorBytes = 2;
  if (op == Op::kBeginsWith) low.resize(low.size() - kTerminatorBytes);
  std::string high = predicate.high ? prefix : low;
  if (predicate.high) AppendKeyPiece(predicate.high, high);

  if (op != Op::kLess && op != Op::kLessOrEqual) {
    range.begin = std::max(range.begin, op == Op::kGreater ? store::PrefixEnd(low) : low);
  }
  if (op != Op::kGreater && op != Op::kGreaterOrEqual) {
    range.end = std::min(range.end, op == Op::kLess ? high : store::PrefixEnd(high));
  }
}

}  // namespace

std::optional<KeyPredicate> AsKeyPredicate(const Expression& condition) {
  if (!IsKeyOperator(condition.op)) return std::nullopt;
  const bool swapped = IsComparison(condition.op) && condition.operands[0].op == Op::kValue;
  const Expression& subject = condition.operands[swapped ? 1 : 0];
  const Value value = condition.operands[swapped ? 0 : 1].value;
  const Value high = condition.op == Op::kBetween ? condition.operands[2].value : Value();
  if (subject.path.size() != 1 || !value || (condition.op == Op::kBetween && !high)) {
    return std::nullopt;
  }
  return KeyPredicate{subject.attribute(), swapped ? Mirrored(condition.op) : condition.op, value,
                      high};
}

absl::StatusOr<KeyPredicates> SplitKeyCondition(const Expression& condition) {
  KeyPredicates predicates;
  RETURN_IF_ERROR(AppendPredicates(condition, predicates));
  for (const KeyPredicate& predicate : predicates) {
    if (FindPredicate(predicates, predicate.attribute) != &predicate) {
      return errors::kKeyConditionRepeated();
    }
  }
  return predicates;
}

absl::Status CheckKeyCondition(const KeySchema& schema, std::span<const KeyPredicate> predicates) {
  if (predicates.size() > std::max<size_t>(schema.attributes.size(), 2)) {
    return errors::kKeyConditionCount(predicates.size(), schema.attributes.size());
  }
  for (const KeyAttribute& key : schema.partition()) {
    if (FindPredicate(predicates, key.name) == nullptr)
      return errors::kKeyConditionMissed(key.name);
    if (FindEquality(predicates, key.name) == nullptr) return errors::kKeyConditionUnsupported();
  }
  for (const KeyPredicate& predicate : predicates) {
    const KeyAttribute* key = schema.Find(predicate.attribute);
    if (key == nullptr) {
      return schema.sort().empty() ? errors::kKeyConditionUnsupported()
                                   : errors::kKeyConditionMissed(schema.sort().front().name);
    }
    if (predicate.value.type() != TypeOf(*key)) return errors::kKeyConditionType();
    RETURN_IF_ERROR(CheckKeySize(schema, *key, predicate.value));
  }
  return CheckSortPrefix(schema, predicates);
}

const KeyPredicate* FindEquality(std::span<const KeyPredicate> predicates,
                                 std::string_view attribute) {
  const auto found = std::ranges::find_if(predicates, [&](const KeyPredicate& predicate) {
    return predicate.op == Op::kEqual && predicate.attribute == attribute;
  });
  return found == predicates.end() ? nullptr : &*found;
}

KeyRange RangeOf(const KeySchema& schema, std::span<const KeyPredicate> predicates) {
  absl::InlinedVector<Value, 4> partition;
  for (const KeyAttribute& key : schema.partition()) {
    partition.push_back(FindEquality(predicates, key.name)->value);
  }
  std::string prefix = PartitionPrefix(partition);
  KeyRange range{prefix, store::PrefixEnd(prefix)};
  for (const KeyAttribute& key : schema.sort()) {
    for (const KeyPredicate& predicate : predicates) {
      if (predicate.attribute == key.name) Narrow(prefix, predicate, range);
    }
    const KeyPredicate* equality = FindEquality(predicates, key.name);
    if (equality == nullptr) break;
    AppendKeyPiece(equality->value, prefix);
  }
  return range;
}

}  // namespace dowser::dynamodb

#include "emulator/dynamodb/observer.h"

#include "base/sorted.h"

#include <algorithm>
#include <vector>

namespace dowser::dynamodb {
namespace {

void AddUses(const Expression& node, bool optional, std::vector<AttributeUse>& uses) {
  optional |= node.op == Op::kOr || node.op == Op::kNot;
  // In `begins_with(:v, a)` it is the value that is tested, which no key condition can do.
  const bool relative =
      IsCondition(node.op) && (std::ranges::count(node.operands, Op::kValue, &Expression::op) + 1 <
                                   std::ssize(node.operands) ||
                               (!IsComparison(node.op) && node.operands[0].op == Op::kValue));
  for (const Expression& operand : node.operands) {
    if (operand.path.empty()) {
      AddUses(operand, optional, uses);
      continue;
    }
    // A path is used by the node above it; an action is its own use.
    Op op = operand.op == Op::kPath ? node.op : operand.op;
    if (const auto predicate = AsKeyPredicate(node)) op = predicate->op;  // `:a < b` is `b > :a`.
    uses.push_back({std::string(operand.attribute()), std::string(OpName(op)),
                    operand.path.size() > 1, optional, relative});
  }
}

void FillUses(const Expression* tree, std::vector<AttributeUse>& uses) {
  if (tree != nullptr) AddUses(*tree, /*optional=*/false, uses);
  SortUnique(uses);
}

void AddTree(const Expression* tree, Fingerprint& fingerprint) {
  if (tree == nullptr || !*tree) return fingerprint.Add(0);
  fingerprint.Add(static_cast<uint64_t>(tree->op) | tree->operands.size() << 8 |
                  tree->path.size() << 32);
  if (!tree->path.empty()) fingerprint.Add(tree->attribute());
  for (const Expression& operand : tree->operands) AddTree(&operand, fingerprint);
}

}  // namespace

uint64_t FingerprintOf(const Access& access) {
  Fingerprint fingerprint;
  fingerprint.Add(reinterpret_cast<uintptr_t>(access.operation.data()));
  uint64_t traits = access.index == nullptr ? 0 : 1 + access.table->PositionOf(*access.index);
  traits = traits << 8 | static_cast<uint64_t>(access.kind);
  traits = traits << 8 | static_cast<uint64_t>(access.consistency);
  traits = traits << 1 | static_cast<uint64_t>(access.descending);
  traits = traits << 1 | static_cast<uint64_t>(access.limited);
  traits = traits << 1 | static_cast<uint64_t>(access.count_only);
  fingerprint.Add(traits << 1 | static_cast<uint64_t>(access.fetches));
  for (const KeyPredicate& predicate : access.key_condition) {
    fingerprint.Add(predicate.attribute);
    fingerprint.Add(static_cast<uint64_t>(predicate.op));
  }
  AddTree(access.filter, fingerprint);
  AddTree(access.projection, fingerprint);
  AddTree(access.update, fingerprint);
  return fingerprint.value();
}

AccessPattern PatternOf(const Access& access) {
  AccessPattern pattern;
  pattern.operation = access.operation;
  pattern.kind = access.kind;
  pattern.table = access.table->name;
  if (access.index != nullptr) pattern.index = access.index->name;
  pattern.consistent = access.consistency != Consistency::kEventual;
  pattern.descending = access.descending;
  pattern.limited = access.limited;
  pattern.count_only = access.count_only;
  pattern.fetches = access.fetches;

  FillUses(access.filter, pattern.filter);
  FillUses(access.update, pattern.update);
  for (const KeyPredicate& predicate : access.key_condition) {
    pattern.key.push_back({std::string(predicate.attribute), std::string(OpName(predicate.op))});
    // A SELECT's filter is its whole WHERE.
    std::erase_if(pattern.filter,
                  [&](const AttributeUse& use) { return use.attribute == predicate.attribute; });
  }
  SortUnique(pattern.key);
  if (access.projection == nullptr) return pattern;
  access.projection->ForEachAttribute(
      [&](std::string_view name) { pattern.projection.emplace_back(name); });
  SortUnique(pattern.projection);
  return pattern;
}

}  // namespace dowser::dynamodb

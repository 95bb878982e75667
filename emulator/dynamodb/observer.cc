#include "emulator/dynamodb/observer.h"

#include <algorithm>
#include <vector>

namespace dowser::dynamodb {
namespace {

void AddUses(const Expression& node, bool optional, std::vector<AttributeUse>& uses) {
  optional |= node.op == Op::kOr || node.op == Op::kNot;
  for (const Expression& operand : node.operands) {
    if (operand.path.empty()) {
      AddUses(operand, optional, uses);
      continue;
    }
    // A path is used by the node above it; an action is its own use.
    const Op op = operand.op == Op::kPath ? node.op : operand.op;
    uses.push_back(
        {std::string(operand.attribute()), OpName(op), operand.path.size() > 1, optional});
  }
}

template <typename Element>
void SortAndDeduplicate(std::vector<Element>& list) {
  std::sort(list.begin(), list.end());
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

void FillUses(const Expression* tree, std::vector<AttributeUse>& uses) {
  uses.clear();
  if (tree != nullptr) AddUses(*tree, /*optional=*/false, uses);
  SortAndDeduplicate(uses);
}

}  // namespace

void FillPattern(const Access& access, AccessPattern& pattern) {
  pattern.operation = access.operation;
  pattern.kind = access.kind;
  pattern.table = access.table->name;
  pattern.index.clear();
  if (access.index != nullptr) pattern.index = access.index->name;
  pattern.consistent = access.consistency != Consistency::kEventual;
  pattern.descending = access.descending;
  pattern.limited = access.limited;
  pattern.count_only = access.count_only;
  pattern.fetches = access.fetches;
  pattern.names_withheld = false;

  FillUses(access.filter, pattern.filter);
  FillUses(access.update, pattern.update);
  pattern.key.clear();
  for (const KeyPredicate& predicate : access.key_condition) {
    pattern.key.push_back({std::string(predicate.attribute), OpName(predicate.op)});
    // A SELECT's filter is its whole WHERE.
    std::erase_if(pattern.filter,
                  [&](const AttributeUse& use) { return use.attribute == predicate.attribute; });
  }
  SortAndDeduplicate(pattern.key);
  pattern.projection.clear();
  if (access.projection == nullptr) return;
  access.projection->ForEachAttribute(
      [&](std::string_view name) { pattern.projection.emplace_back(name); });
  SortAndDeduplicate(pattern.projection);
}

}  // namespace dowser::dynamodb

#pragma once

// One tree for conditions, updates and projections, however the request wrote them: as
// expressions, as the parameters from before expressions, or in PartiQL.

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "emulator/dynamodb/values/value.h"

namespace dowser::dynamodb {

// A map's key or, where `name` is empty, a list's index.
struct PathStep {
  std::string_view name;
  uint32_t index = 0;

  auto operator<=>(const PathStep&) const = default;
};

// Starts with an attribute's name.
using Path = absl::InlinedVector<PathStep, 2>;

enum class Op : uint8_t {
  kNone,  // The request has no such expression.
  kPath,
  kValue,

  // Conditions.
  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kBetween,
  kIn,
  kAnd,
  kOr,
  kNot,
  kExists,
  kNotExists,
  kHasType,
  kBeginsWith,
  kContains,

  // Computed operands.
  kSize,
  kIfNotExists,
  kListAppend,
  kPlus,
  kMinus,

  // Actions on `path`.
  kSet,
  kRemove,
  kAdd,
  kDelete,

  // An update's actions or a projection's paths, in the order of their paths.
  kList,
};

// As expressions spell it.
std::string_view OpName(Op op);

inline Op NextOp(Op op) { return static_cast<Op>(static_cast<int>(op) + 1); }
inline bool IsCondition(Op op) { return op >= Op::kEqual && op <= Op::kContains; }
inline bool IsComparison(Op op) { return op >= Op::kEqual && op <= Op::kGreaterOrEqual; }
inline bool IsFunction(Op op) { return op >= Op::kExists && op <= Op::kListAppend; }

// Holds views of its request, so it does not outlive it.
struct Expression {
  Op op = Op::kNone;
  Path path;
  Value value;
  std::string_view placeholder;  // Stands for `value` until the request's values are bound.
  std::vector<Expression> operands;

  explicit operator bool() const { return op != Op::kNone; }

  // The top-level attribute. REQUIRES: there is a path.
  std::string_view attribute() const { return path.front().name; }

  static Expression OfValue(Value value) { return {.op = Op::kValue, .value = value}; }
  static Expression OfAttribute(std::string_view name) {
    return {.op = Op::kPath, .path = {PathStep{name}}};
  }

  template <typename... Operands>
  static Expression Of(Op op, Operands... operands) {
    Expression made{.op = op};
    made.operands.reserve(sizeof...(operands));
    (made.operands.push_back(std::move(operands)), ...);
    return made;
  }

  // Calls `visit(name)` with the top-level attribute of every path in the tree.
  template <typename Visit>
  void ForEachAttribute(const Visit& visit) const {
    if (!path.empty()) visit(attribute());
    for (const Expression& operand : operands) operand.ForEachAttribute(visit);
  }

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Expression& expression) {
    for (const PathStep& step : expression.path) {
      hash = Hash::combine(std::move(hash), step.name, step.index);
    }
    if (expression.value) hash = Hash::combine(std::move(hash), expression.value.encoded());
    return Hash::combine(std::move(hash), expression.op, expression.operands);
  }
};

// Makes `joined` the AND or the OR of itself, unless it is none, and `operand`.
void Join(Op op, Expression operand, Expression& joined);

// Checks what can be known of one node's operands without an item.
absl::Status CheckOperands(const Expression& node);

// Puts the operands of a kList in the order of their paths, which must not overlap.
absl::Status SortByPath(Expression& list);

}  // namespace dowser::dynamodb

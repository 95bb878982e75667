#include "emulator/dynamodb/expressions/expression.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "base/views.h"
#include "emulator/dynamodb/errors.h"
#include "emulator/dynamodb/limits.h"

namespace dowser::dynamodb {
namespace {

std::string ShowPath(const Path& path) {
  const auto show_step = [](std::string* out, const PathStep& step) {
    *out += step.name.empty() ? absl::StrCat("[", step.index, "]") : step.name;
  };
  return absl::StrCat("[", absl::StrJoin(path, ", ", show_step), "]");
}

std::string ShowScalar(Value value) {
  const absl::string_view payload = Absl(value.payload());
  return absl::StrFormat("{%s:%s}", TypeName(value.type()),
                         value.Is(Type::kBinary) ? absl::Base64Escape(payload) : payload);
}

// Fails on the first operand that is a value of a type that `allowed` refuses.
absl::Status CheckValueTypes(const Expression& node, bool (*allowed)(Type)) {
  for (const Expression& operand : node.operands) {
    if (!operand.value && operand.op != Op::kSize) continue;
    const Type type = operand.value ? operand.value.type() : Type::kNumber;
    if (!allowed(type)) return errors::kOperandType(OpName(node.op), TypeName(type));
  }
  return absl::OkStatus();
}

absl::Status CheckBetween(const Expression& node) {
  RETURN_IF_ERROR(CheckValueTypes(node, IsOrdered));
  const Value low = node.operands[1].value;
  const Value high = node.operands[2].value;
  if (!low || !high) return absl::OkStatus();
  if (low.type() != high.type()) return errors::kBetweenTypes(ShowScalar(low), ShowScalar(high));
  if (Compare(low, high) > 0) return errors::kBetweenOrder(ShowScalar(low), ShowScalar(high));
  return absl::OkStatus();
}

absl::Status CheckTypeName(const Expression& node) {
  const Value name = node.operands[1].value;
  if (!name || (name.Is(Type::kString) && TypeNamed(name.payload()))) return absl::OkStatus();
  if (name.Is(Type::kString)) return errors::kUnknownTypeName(name.payload());
  return errors::kOperandType(OpName(node.op), TypeName(name.type()));
}

absl::Status CheckSetAction(const Expression& node) {
  const Type type = node.operands[0].value.type();
  if (IsSet(type) || (node.op == Op::kAdd && type == Type::kNumber)) return absl::OkStatus();
  static constexpr std::array kLongNames = {"STRING", "NUMBER", "BINARY", "BOOLEAN",
                                            "NULL",   "LIST",   "MAP"};
  return errors::kActionOperandType(OpName(node.op), kLongNames[static_cast<size_t>(type)]);
}

absl::Status CheckTypes(const Expression& node) {
  switch (node.op) {
    case Op::kLess:
    case Op::kLessOrEqual:
    case Op::kGreater:
    case Op::kGreaterOrEqual:
      return CheckValueTypes(node, IsOrdered);
    case Op::kBetween:
      return CheckBetween(node);
    case Op::kBeginsWith:
      return CheckValueTypes(node, [](Type t) { return t == Type::kString || t == Type::kBinary; });
    case Op::kSize:
      return CheckValueTypes(
          node, [](Type t) { return t != Type::kNumber && t != Type::kBool && t != Type::kNull; });
    case Op::kHasType:
      return CheckTypeName(node);
    case Op::kListAppend:
      return CheckValueTypes(node, [](Type t) { return t == Type::kList; });
    case Op::kPlus:
    case Op::kMinus:
      return CheckValueTypes(node, [](Type t) { return t == Type::kNumber; });
    case Op::kAdd:
    case Op::kDelete:
      return CheckSetAction(node);
    default:
      return absl::OkStatus();
  }
}

absl::Status CheckCall(const Expression& call) {
  const bool tests_presence = call.op == Op::kExists || call.op == Op::kNotExists;
  if (call.operands.size() != (tests_presence || call.op == Op::kSize ? 1 : 2)) {
    return errors::kOperandCount(OpName(call.op), call.operands.size());
  }
  if ((tests_presence || call.op == Op::kIfNotExists) && call.operands[0].op != Op::kPath) {
    return errors::kPathRequired(OpName(call.op));
  }
  return absl::OkStatus();
}

absl::Status CheckApart(const Path& first, const Path& second) {
  const auto [a, b] = std::ranges::mismatch(first, second);
  const bool overlap = a == first.end() || b == second.end();
  if (!overlap && a->name.empty() == b->name.empty()) return absl::OkStatus();
  return errors::kPathClash(overlap ? "overlap" : "conflict", ShowPath(first), ShowPath(second));
}

}  // namespace

std::string_view OpName(Op op) {
  // clang-format off
  static constexpr auto kNames = std::to_array<std::string_view>({
      "", "", "", "=", "<>", "<", "<=", ">", ">=", "BETWEEN", "IN", "AND", "OR", "NOT",
      "attribute_exists", "attribute_not_exists", "attribute_type", "begins_with", "contains",
      "size", "if_not_exists", "list_append", "+", "-", "SET", "REMOVE", "ADD", "DELETE", ""});
  // clang-format on
  static_assert(kNames.size() == static_cast<size_t>(Op::kList) + 1);
  return kNames[static_cast<size_t>(op)];
}

void Join(Op op, Expression operand, Expression& joined) {
  if (!joined) {
    joined = std::move(operand);
  } else if (joined.op == op) {
    joined.operands.push_back(std::move(operand));
  } else {
    joined = Expression::Of(op, std::move(joined), std::move(operand));
  }
}

absl::Status CheckOperands(const Expression& node) {
  if (node.path.size() > limits::kNestingLevels) return errors::kPathTooDeep(node.path.size());
  if (IsFunction(node.op)) RETURN_IF_ERROR(CheckCall(node));
  const bool relates_two = IsComparison(node.op) || node.op == Op::kContains ||
                           node.op == Op::kBeginsWith || node.op == Op::kHasType;
  if (relates_two && node.operands[0].op == Op::kPath &&
      node.operands[0].path == node.operands[1].path) {
    return errors::kSameOperand(OpName(node.op), ShowPath(node.operands[0].path));
  }
  return CheckTypes(node);
}

absl::Status SortByPath(Expression& list) {
  std::vector<Expression>& members = list.operands;
  if (members.size() < 2) return absl::OkStatus();
  std::vector<size_t> order(members.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](size_t a, size_t b) { return members[a].path < members[b].path; });

  // If any two paths clash, two that sort next to each other do.
  for (size_t i = 1; i < order.size(); ++i) {
    const auto [earlier, later] = std::minmax(order[i - 1], order[i]);
    RETURN_IF_ERROR(CheckApart(members[earlier].path, members[later].path));
  }
  std::vector<Expression> sorted;
  sorted.reserve(members.size());
  for (const size_t position : order) sorted.push_back(std::move(members[position]));
  members = std::move(sorted);
  return absl::OkStatus();
}

}  // namespace dowser::dynamodb

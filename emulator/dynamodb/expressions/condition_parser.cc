#include "emulator/dynamodb/expressions/condition_parser.h"

#include <utility>

namespace dowser::dynamodb {

Expression ConditionParser::Disjunction() {
  const auto conjunction = [this] { return Chain(Op::kAnd, [this] { return Negation(); }); };
  return Chain(Op::kOr, conjunction);
}

Expression ConditionParser::Between(Expression subject) {
  Expression between = Expression::Of(Op::kBetween, std::move(subject), Operand());
  Expect("AND");
  between.operands.push_back(Operand());
  return between;
}

Expression ConditionParser::Nested(absl::FunctionRef<Expression()> rule) {
  if (depth_ == most_depth_) {
    TooDeep();
    return {};
  }
  ++depth_;
  Expression nested = rule();
  --depth_;
  return nested;
}

Expression ConditionParser::AsCondition(Expression parsed) {
  if (!IsCondition(parsed.op)) NotACondition(parsed.op);
  return parsed;
}

Expression ConditionParser::Chain(Op op, absl::FunctionRef<Expression()> rule) {
  Expression chain = rule();
  if (At(OpName(op))) chain = AsCondition(std::move(chain));
  while (TakeOperator(op)) Join(op, AsCondition(rule()), chain);
  return chain;
}

Expression ConditionParser::Negation() {
  if (!TakeOperator(Op::kNot)) return Predicate();
  return Expression::Of(Op::kNot, AsCondition(Nested([this] { return Negation(); })));
}

}  // namespace dowser::dynamodb

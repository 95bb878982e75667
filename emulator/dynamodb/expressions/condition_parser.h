#pragma once

// The grammar that condition expressions and PartiQL's conditions share:
//
//   disjunction := conjunction (OR conjunction)*
//   conjunction := negation (AND negation)*
//   negation    := NOT negation | predicate
//   between     := operand BETWEEN operand AND operand
//
// Its rules pass a lone operand through, since parentheses may hold either that or a condition.

#include <cstddef>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "emulator/dynamodb/expressions/expression.h"

namespace dowser::dynamodb {

// After an error, a subclass must make every token the end, so that each rule soon returns.
class ConditionParser {
 public:
  virtual ~ConditionParser() = default;

  // These match keywords, in any letter case, and symbols.
  virtual bool At(std::string_view token, size_t ahead = 0) const = 0;
  virtual void Expect(std::string_view token) = 0;

  Expression Condition() { return AsCondition(Disjunction()); }

 protected:
  explicit ConditionParser(size_t most_depth) : most_depth_(most_depth) {}

  Expression Disjunction();
  // What follows BETWEEN.
  Expression Between(Expression subject);

  // Runs `rule` one level deeper.
  Expression Nested(absl::FunctionRef<Expression()> rule);

  virtual bool TakeOperator(Op op) = 0;
  virtual Expression Predicate() = 0;
  virtual Expression Operand() = 0;

  // These report errors. The first is for something else that stands where a condition must.
  virtual void NotACondition(Op op) = 0;
  virtual void TooDeep() = 0;

 private:
  Expression AsCondition(Expression parsed);
  Expression Chain(Op op, absl::FunctionRef<Expression()> rule);
  Expression Negation();

  const size_t most_depth_;
  size_t depth_ = 0;
};

}  // namespace dowser::dynamodb

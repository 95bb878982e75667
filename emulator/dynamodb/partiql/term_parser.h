#pragma once

// The expressions inside PartiQL statements. condition_parser.h joins predicates to conditions.
//
//   predicate := "(" condition ")" | call | term comparator term
//              | term NOT? BETWEEN term AND term | term NOT? IN ("[" terms "]" | "(" terms ")")
//              | term IS NOT? (MISSING | NULL | type)
//   sum       := term (("+" | "-") term)*
//   term      := path | literal | call | "(" sum ")"
//   literal   := 'string' | number | TRUE | FALSE | NULL | "?" | "[" literals "]"
//              | "{" ('name' ":" literal), ... "}" | "<<" literals ">>"
//   path      := (name | "name") ("." (name | "name") | "[" (digits | 'name') "]")*

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "emulator/dynamodb/expressions/condition_parser.h"
#include "emulator/dynamodb/limits.h"
#include "emulator/dynamodb/partiql/lexer.h"

namespace dowser::dynamodb {

// Keeps its first error. From then on every token is the end, and what it returns is meaningless.
class TermParser final : public ConditionParser {
 public:
  TermParser(std::string_view text, std::vector<Token> tokens, std::span<const Value> parameters,
             Arena& arena)
      : ConditionParser(limits::kStatementNesting),
        text_(text),
        tokens_(std::move(tokens)),
        parameters_(parameters),
        arena_(arena) {}

  const Token& Peek(size_t ahead = 0) const;

  // "LINE:COLUMN:LENGTH", as errors give it.
  std::string PositionOf(const Token& token) const;

  // These match keywords, in any letter case, and symbols.
  bool At(std::string_view text, size_t ahead = 0) const override;
  bool Take(std::string_view text);
  void Expect(std::string_view text) override;

  std::string_view Name();
  Path DocumentPath();
  Expression Sum();
  Value Literal();
  Value ItemLiteral();

  // Adds the comma-separated terms before `closing` to the operands of `owner`.
  void Terms(std::string_view closing, Expression& owner);

  // `node`, after CheckOperands.
  Expression Checked(Expression node);

  void Fail(const absl::Status& error);
  void Malformed(std::string_view detail);

  // The first error, or that tokens or parameters are left over.
  absl::Status Finish();

 private:
  bool TakeOperator(Op op) override { return Take(OpName(op)); }
  Expression Predicate() override;
  Expression Operand() override { return AsOperand(Term()); }
  void NotACondition(Op /*op*/) override { Malformed("Expected a condition"); }
  void TooDeep() override { Malformed("The statement is nested too deeply"); }

  const Token& Advance();
  Expression AsOperand(Expression parsed);
  Expression Comparison(Op op, Expression left);
  Expression Membership(Expression subject);
  Expression TypeTest(Expression subject);
  Expression Term();
  Expression Call();

  bool AtLiteral() const;
  Value Scalar();
  Value NumberLiteral();
  Value Collection(std::string_view closing);
  Value Compose(std::string_view closing, std::vector<NamedValue>& parts);

  const std::string_view text_;
  const std::vector<Token> tokens_;
  const std::span<const Value> parameters_;
  Arena& arena_;
  size_t next_ = 0;
  size_t parameters_used_ = 0;
  size_t literal_depth_ = 0;
  bool in_item_ = false;
  std::string literal_path_;  // Where in a literal the parser is, as errors show it.
  absl::Status error_;
};

}  // namespace dowser::dynamodb

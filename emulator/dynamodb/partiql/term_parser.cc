#include "emulator/dynamodb/partiql/term_parser.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "base/views.h"
#include "emulator/dynamodb/errors.h"
#include "emulator/dynamodb/limits.h"

namespace dowser::dynamodb {
namespace {

constexpr auto kTypeWords = std::to_array<std::pair<std::string_view, Type>>({
    {"NULL", Type::kNull},
    {"BOOL", Type::kBool},
    {"BOOLEAN", Type::kBool},
    {"STRING", Type::kString},
    {"DECIMAL", Type::kNumber},
    {"NUMERIC", Type::kNumber},
    {"BLOB", Type::kBinary},
    {"LIST", Type::kList},
    {"STRUCT", Type::kMap},
    {"TUPLE", Type::kMap},
});

Expression NegatedIf(bool negated, Expression condition) {
  if (!negated) return condition;
  return Expression::Of(Op::kNot, std::move(condition));
}

}  // namespace

const Token& TermParser::Peek(size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

std::string TermParser::PositionOf(const Token& token) const {
  const std::string_view before = text_.substr(0, token.offset);
  return absl::StrFormat("%d:%d:%d", 1 + std::ranges::count(before, '\n'),
                         before.size() - before.rfind('\n'), token.text.size());
}

const Token& TermParser::Advance() {
  const Token& token = Peek();
  ++next_;
  return token;
}

[[gnu::flatten]] bool TermParser::At(std::string_view text, size_t ahead) const {
  const Token& token = Peek(ahead);
  return token.text.size() == text.size() &&
         (token.kind == Token::Kind::kWord || token.kind == Token::Kind::kSymbol) &&
         std::ranges::equal(token.text, text, {}, absl::ascii_toupper, absl::ascii_toupper);
}

[[gnu::flatten]] bool TermParser::Take(std::string_view text) {
  const bool found = At(text);
  if (found) ++next_;
  return found;
}

void TermParser::Expect(std::string_view text) {
  if (!Take(text)) Malformed(absl::StrFormat("Expected %s", text));
}

void TermParser::Fail(const absl::Status& error) {
  if (error.ok()) return;
  error_.Update(error);
  next_ = tokens_.size();
}

void TermParser::Malformed(std::string_view detail) { Fail(errors::kMalformedStatement(detail)); }

absl::Status TermParser::Finish() {
  Take(";");
  if (Peek().kind != Token::Kind::kEnd) Malformed("Unexpected token after expression");
  if (parameters_used_ != parameters_.size()) Fail(errors::kParameterCount());
  return error_;
}

Expression TermParser::Checked(Expression node) {
  if (error_.ok()) Fail(CheckOperands(node));
  return node;
}

std::string_view TermParser::Name() {
  static constexpr auto kKeywords = std::to_array<std::string_view>(
      {"SELECT", "FROM", "WHERE", "AND", "OR", "NOT", "SET", "IN", "IS", "AS", "ORDER", "BETWEEN"});
  const bool keyword =
      std::ranges::any_of(kKeywords, [&](std::string_view word) { return At(word); });
  const Token& token = Advance();
  if (keyword || (token.kind != Token::Kind::kWord && token.kind != Token::Kind::kQuotedName)) {
    Malformed(keyword ? "Unexpected keyword" : "Expected identifier for simple path");
  } else if (token.text.empty()) {
    Fail(errors::kEmptyComponent());
  }
  return token.text;
}

Path TermParser::DocumentPath() {
  Path path = {PathStep{Name()}};
  while (At(".") || At("[")) {
    PathStep& step = path.emplace_back();
    if (Take(".")) {
      step.name = Name();
      continue;
    }
    Advance();
    const Token& token = Advance();
    if (token.kind == Token::Kind::kString && !token.text.empty()) {
      step.name = token.text;
    } else if (token.kind != Token::Kind::kNumber ||
               !absl::SimpleAtoi(Absl(token.text), &step.index)) {
      Malformed("Invalid path component, expecting either an integer or a string");
    }
    Expect("]");
  }
  return path;
}

Expression TermParser::AsOperand(Expression parsed) {
  if (parsed.op != Op::kPath && parsed.op != Op::kValue && parsed.op != Op::kSize) {
    Malformed("Expected an attribute or a value");
  }
  return parsed;
}

Expression TermParser::Predicate() {
  Expression left = Sum();
  if (Take("!=")) return Comparison(Op::kNotEqual, std::move(left));
  for (Op op = Op::kEqual; IsComparison(op); op = NextOp(op)) {
    if (Take(OpName(op))) return Comparison(op, std::move(left));
  }
  if (Take("IS")) {
    const bool negated = Take("NOT");
    return NegatedIf(negated, TypeTest(AsOperand(std::move(left))));
  }
  const bool negated = (At("IN", 1) || At("BETWEEN", 1)) && Take("NOT");
  if (Take("IN")) return NegatedIf(negated, Membership(AsOperand(std::move(left))));
  if (!Take("BETWEEN")) return left;
  return NegatedIf(negated, Checked(Between(AsOperand(std::move(left)))));
}

Expression TermParser::Comparison(Op op, Expression left) {
  Expression right = AsOperand(Sum());
  if (IsCondition(left.op) && right.value.Is(Type::kBool) && op <= Op::kNotEqual) {
    const bool truth = right.value.payload()[0] != 0;
    return NegatedIf(truth != (op == Op::kEqual), std::move(left));
  }
  return Checked(Expression::Of(op, AsOperand(std::move(left)), std::move(right)));
}

Expression TermParser::Membership(Expression subject) {
  Expression membership = Expression::Of(Op::kIn, std::move(subject));
  const bool parenthesized = Take("(");
  if (!parenthesized) Expect("[");
  Terms(parenthesized ? ")" : "]", membership);
  const size_t choices = membership.operands.size() - 1;
  if (choices > limits::kInOperands) Fail(errors::kTooManyInOperands(choices));
  return membership;
}

Expression TermParser::TypeTest(Expression subject) {
  if (Take("MISSING")) return Checked(Expression::Of(Op::kNotExists, std::move(subject)));
  for (const auto& [word, type] : kTypeWords) {
    if (!Take(word)) continue;
    const Value name = arena_.NewValue(Type::kString, TypeName(type));
    return Expression::Of(Op::kHasType, std::move(subject), Expression::OfValue(name));
  }
  Malformed("Expected type name");
  return {};
}

Expression TermParser::Sum() {
  Expression sum = Term();
  for (size_t terms = 1; At("+") || At("-"); ++terms) {
    const Op op = Advance().text == "+" ? Op::kPlus : Op::kMinus;
    if (terms > limits::kExpressionOperators) Fail(errors::kTooManyOperators(terms));
    sum = Checked(Expression::Of(op, std::move(sum), Term()));
  }
  return sum;
}

Expression TermParser::Term() {
  if (Peek().kind == Token::Kind::kEnd) Malformed("Unexpected term");
  if (AtLiteral()) return Expression::OfValue(Literal());
  if (Peek().kind == Token::Kind::kWord && At("(", 1)) return Nested([this] { return Call(); });
  if (!Take("(")) return Checked({.op = Op::kPath, .path = DocumentPath()});
  Expression inner = Nested([this] { return Disjunction(); });
  Expect(")");
  return inner;
}

Expression TermParser::Call() {
  Op op = Op::kExists;
  while (IsFunction(op) && !Take(OpName(op))) op = NextOp(op);
  if (!IsFunction(op)) {
    Fail(errors::kUnrecognizedFunction(absl::AsciiStrToLower(Absl(Peek().text)),
                                       PositionOf(Peek())));
    return {};
  }
  Expression call{.op = op};
  Expect("(");
  if (!Take(")")) Terms(")", call);
  return Checked(std::move(call));
}

// The operands of a condition or of size() are plain; those of an update's functions may compute.
void TermParser::Terms(std::string_view closing, Expression& owner) {
  const bool plain = IsCondition(owner.op) || owner.op == Op::kSize;
  do {
    owner.operands.push_back(plain ? AsOperand(Sum()) : Sum());
  } while (Take(","));
  Expect(closing);
}

}  // namespace dowser::dynamodb

#include "emulator/dynamodb/expressions/parser.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "base/views.h"
#include "emulator/dynamodb/errors.h"
#include "emulator/dynamodb/expressions/condition_parser.h"
#include "emulator/dynamodb/expressions/reserved_words.h"
#include "emulator/dynamodb/limits.h"

namespace dowser::dynamodb {
namespace {

size_t TokenLength(std::string_view text) {
  const auto run = [&](bool (*accepts)(char)) {
    return std::find_if_not(text.begin() + 1, text.end(), accepts) - text.begin();
  };
  const char first = text.front();
  if (absl::ascii_isalpha(first) || first == '#' || first == ':') {
    return run([](char c) { return absl::ascii_isalnum(c) || c == '_'; });
  }
  if (absl::ascii_isdigit(first)) return run([](char c) { return absl::ascii_isdigit(c); });
  if (text.starts_with("<>") || text.starts_with("<=") || text.starts_with(">=")) return 2;
  return run([](char c) { return (c & 0xC0) == 0x80; });  // The rest of a UTF-8 character.
}

// The last token is empty, and stands for the end.
std::vector<std::string_view> Tokenize(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!(text = View(absl::StripLeadingAsciiWhitespace(Absl(text)))).empty()) {
    tokens.push_back(text.substr(0, TokenLength(text)));
    text.remove_prefix(tokens.back().size());
  }
  tokens.emplace_back();
  return tokens;
}

class ExpressionParser final : ConditionParser {
 public:
  // A valid expression has an operator for every two levels.
  ExpressionParser(Grammar grammar, std::string_view text)
      : ConditionParser(2 * limits::kExpressionOperators + 2),
        grammar_(grammar),
        tokens_(Tokenize(text)) {}

  absl::StatusOr<Expression> Parse() {
    if (Peek().empty()) return errors::kEmptyExpression();
    Expression tree = grammar_ == Grammar::kCondition ? Condition()
                      : grammar_ == Grammar::kUpdate  ? Update()
                                                      : Projection();
    if (!Peek().empty()) FailHere();
    if (operators_ > limits::kExpressionOperators) Note(errors::kTooManyOperators(operators_));
    if (!syntax_error_.ok()) return syntax_error_;
    if (!other_error_.ok()) return other_error_;
    return tree;
  }

 private:
  std::string_view Peek(size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }

  bool At(std::string_view token, size_t ahead = 0) const override {
    return absl::EqualsIgnoreCase(Absl(Peek(ahead)), Absl(token));
  }

  bool Take(std::string_view token) {
    const bool found = At(token);
    if (found) ++next_;
    return found;
  }

  void Expect(std::string_view token) override {
    if (!Take(token)) FailHere();
  }

  // Takes any operator from `first` to `last`.
  std::optional<Op> TakeOperator(Op first, Op last) {
    for (Op op = first; op <= last; op = NextOp(op)) {
      if (!Take(OpName(op))) continue;
      if (op < Op::kSet) ++operators_;
      return op;
    }
    return std::nullopt;
  }
  bool TakeOperator(Op op) override { return TakeOperator(op, op).has_value(); }

  void Fail(const absl::Status& error) {
    syntax_error_.Update(error);
    next_ = tokens_.size() - 1;
  }

  // AWS quotes the token with its neighbours.
  void FailHere() {
    const std::string_view first = tokens_[next_ == 0 ? 0 : next_ - 1];
    const std::string_view last = tokens_[std::min(next_ + 1, tokens_.size() - 2)];
    Fail(errors::kSyntax(Peek().empty() ? "<EOF>" : Peek(),
                         std::string_view(first.data(), last.data() + last.size())));
  }

  // An error that any syntax error outranks.
  void Note(const absl::Status& error) { other_error_.Update(error); }

  void TooDeep() override {
    Fail(operators_ > limits::kExpressionOperators ? errors::kTooManyOperators(operators_)
                                                   : errors::kRedundantParentheses());
  }

  void NotACondition(Op op) override { Misplaced(op); }

  Expression AsOperand(Expression parsed) {
    if (IsCondition(parsed.op)) Misplaced(parsed.op);
    return parsed;
  }

  void Misplaced(Op op) {
    if (IsFunction(op)) return Note(errors::kMisusedFunction(OpName(op)));
    FailHere();
  }

  Expression Predicate() override {
    Expression left = Term();
    const std::optional<Op> op = TakeOperator(Op::kEqual, Op::kIn);
    if (!op) return left;
    if (op == Op::kBetween) return Between(AsOperand(std::move(left)));
    Expression comparison = Expression::Of(*op, AsOperand(std::move(left)));
    if (op == Op::kIn) {
      OperandList(comparison);
      const size_t count = comparison.operands.size() - 1;
      if (count > limits::kInOperands) Note(errors::kTooManyInOperands(count));
      return comparison;
    }
    comparison.operands.push_back(Operand());
    return comparison;
  }

  Expression Operand() override { return AsOperand(Term()); }

  void OperandList(Expression& owner) {
    Expect("(");
    do {
      owner.operands.push_back(Nested([this] { return Operand(); }));
    } while (Take(","));
    Expect(")");
  }

  Expression Term() {
    if (At("(")) return Parenthesized();
    if (Peek().starts_with(':')) return Placeholder();
    if (Peek(1) == "(" && absl::ascii_isalpha(Peek().front())) return Call();
    return {.op = Op::kPath, .path = DocumentPath()};
  }

  Expression Parenthesized() {
    const size_t opening = next_++;
    Expression inner =
        Nested([this] { return grammar_ == Grammar::kUpdate ? Sum() : Disjunction(); });
    if (last_parentheses_ == std::pair(opening + 1, next_ - 1)) {
      Note(errors::kRedundantParentheses());
    }
    last_parentheses_ = {opening, next_};
    Expect(")");
    return inner;
  }

  Expression Placeholder() {
    if (Peek().size() < 2 || !Peek().starts_with(':')) {
      FailHere();
      return {};
    }
    return {.op = Op::kValue, .placeholder = tokens_[next_++]};
  }

  Expression Call() {
    const std::string_view name = Peek();
    const std::optional<Op> op = TakeOperator(Op::kExists, Op::kListAppend);
    if (!op) ++next_;
    const bool for_updates = op == Op::kIfNotExists || op == Op::kListAppend;
    if (!op || name != OpName(*op)) {
      Note(errors::kUnknownFunction(name));
    } else if (for_updates != (grammar_ == Grammar::kUpdate)) {
      Note(errors::kFunctionNotAllowed(for_updates ? "a condition" : "an update", name));
    }
    Expression call{.op = op.value_or(Op::kSize)};
    OperandList(call);
    return call;
  }

  Path DocumentPath() {
    Path path = {Name()};
    while (At(".") || At("[")) path.push_back(Take(".") ? Name() : ListIndex());
    return path;
  }

  PathStep Name() {
    static constexpr std::array kKeywords = {"AND", "OR",  "NOT", "BETWEEN",
                                             "IN",  "SET", "ADD", "DELETE"};
    const std::string_view name = Peek();
    const bool bare = !name.empty() && absl::ascii_isalpha(name.front());
    if (bare ? std::ranges::any_of(kKeywords, [&](const char* word) { return At(word); })
             : name.size() < 2 || !name.starts_with('#')) {
      FailHere();
      return {};
    }
    if (bare && IsReservedWord(name)) Note(errors::kReservedWord(name));
    ++next_;
    return {name};
  }

  PathStep ListIndex() {
    Expect("[");
    if (Peek().empty() || !absl::ascii_isdigit(Peek().front())) {
      FailHere();
      return {};
    }
    int32_t index = 0;
    if (!absl::SimpleAtoi(Absl(Peek()), &index)) Note(errors::kListIndexRange(Peek()));
    ++next_;
    Expect("]");
    return {.index = static_cast<uint32_t>(index)};
  }

  Expression Update() {
    Expression list{.op = Op::kList};
    std::vector<Op> sections;
    while (const std::optional<Op> op = TakeOperator(Op::kSet, Op::kDelete)) {
      if (std::ranges::count(sections, *op) > 0) Note(errors::kRepeatedSection(OpName(*op)));
      sections.push_back(*op);
      do {
        list.operands.push_back(Action(*op));
      } while (Take(","));
    }
    return list;
  }

  Expression Action(Op op) {
    Expression action{.op = op, .path = DocumentPath()};
    if (op == Op::kSet) Expect("=");
    if (op != Op::kRemove) action.operands.push_back(op == Op::kSet ? Sum() : Placeholder());
    return action;
  }

  Expression Sum() {
    Expression left = Operand();
    const std::optional<Op> op = TakeOperator(Op::kPlus, Op::kMinus);
    if (!op) return left;
    return Expression::Of(*op, std::move(left), Operand());
  }

  Expression Projection() {
    Expression list{.op = Op::kList};
    do {
      list.operands.push_back({.op = Op::kPath, .path = DocumentPath()});
    } while (Take(","));
    return list;
  }

  const Grammar grammar_;
  const std::vector<std::string_view> tokens_;
  size_t next_ = 0;
  size_t operators_ = 0;
  std::pair<size_t, size_t> last_parentheses_;  // The positions of the pair that closed last.
  absl::Status syntax_error_;
  absl::Status other_error_;
};

}  // namespace

absl::StatusOr<Expression> ExpressionCache::Parse(Grammar grammar, std::string_view text) {
  if (text.size() > limits::kExpressionBytes) return errors::kLongExpression(text.size());
  auto& trees = trees_[static_cast<size_t>(grammar)];
  const auto [entry, added] = trees.try_emplace(Absl(text));
  if (!added) return entry->second;
  absl::StatusOr<Expression> tree = ExpressionParser(grammar, entry->first).Parse();
  if (tree.ok()) {
    entry->second = *tree;
    text_bytes_ += text.size();
  } else {
    trees.erase(entry);
  }
  return tree;
}

void ExpressionCache::Trim() {
  if (text_bytes_ > limits::kCachedExpressionBytes) *this = ExpressionCache();
}

}  // namespace dowser::dynamodb

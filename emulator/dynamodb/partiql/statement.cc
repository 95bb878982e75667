#include "emulator/dynamodb/partiql/statement.h"

#include <algorithm>

#include "base/status_macros.h"
#include "emulator/dynamodb/errors.h"
#include "emulator/dynamodb/limits.h"
#include "emulator/dynamodb/partiql/term_parser.h"

namespace dowser::dynamodb {
namespace {

// Whether an update can compute the expression.
bool IsComputable(const Expression& operand) {
  return !IsCondition(operand.op) && operand.op != Op::kSize &&
         std::ranges::all_of(operand.operands, IsComputable);
}

class StatementParser {
 public:
  explicit StatementParser(TermParser& in) : in_(in) {}

  absl::StatusOr<Statement> Parse() {
    if (in_.Take("SELECT")) {
      Select();
    } else if (in_.Take("EXISTS")) {
      Exists();
    } else if (in_.Take("INSERT")) {
      Insert();
    } else if (in_.At("UPDATE") || in_.At("FROM")) {
      Update();
    } else if (in_.Take("DELETE")) {
      Delete();
    } else {
      in_.Malformed("Expected data manipulation");
    }
    RETURN_IF_ERROR(in_.Finish());
    if (statement_.verb > Statement::Verb::kExists && !statement_.index.empty()) {
      return errors::kWriteToIndex();
    }
    RETURN_IF_ERROR(SortByPath(statement_.update));
    return std::move(statement_);
  }

  // As far as Parse() has come.
  std::string_view table() const { return statement_.table; }

 private:
  void Select() {
    if (!in_.Take("*")) Projection();
    in_.Expect("FROM");
    SourceWithoutAlias();
    Where();
    if (!in_.Take("ORDER")) return;
    in_.Expect("BY");
    do {
      const std::string_view attribute = in_.Name();
      statement_.order.push_back({attribute, !in_.Take("ASC") && in_.Take("DESC")});
    } while (in_.Take(","));
  }

  void Projection() {
    statement_.projection.op = Op::kList;
    do {
      if (in_.At("(", 1)) in_.Fail(errors::kUnexpectedComponent(in_.PositionOf(in_.Peek())));
      statement_.projection.operands.push_back({.op = Op::kPath, .path = in_.DocumentPath()});
      if (in_.At("AS")) in_.Fail(errors::kAlias());
    } while (in_.Take(","));
  }

  void Exists() {
    statement_.verb = Statement::Verb::kExists;
    in_.Expect("(");
    in_.Expect("SELECT");
    Select();
    in_.Expect(")");
  }

  void Insert() {
    statement_.verb = Statement::Verb::kInsert;
    in_.Expect("INTO");
    Source();
    if (!in_.Take("VALUE")) in_.Malformed("Unexpected token after expression");
    statement_.item = in_.ItemLiteral();
  }

  void Update() {
    statement_.verb = Statement::Verb::kUpdate;
    const bool where_first = in_.At("FROM");
    in_.Expect(where_first ? "FROM" : "UPDATE");
    SourceWithoutAlias();
    if (where_first) Where();
    if (!in_.At("SET") && !in_.At("REMOVE")) in_.Malformed("Expected data manipulation");
    statement_.update.op = Op::kList;
    while (in_.At("SET") || in_.At("REMOVE")) {
      const bool sets = in_.At("SET");
      in_.Expect(sets ? "SET" : "REMOVE");
      do {
        Expression action{.op = Op::kRemove, .path = in_.DocumentPath()};
        if (sets) Assignment(action);
        statement_.update.operands.push_back(in_.Checked(std::move(action)));
      } while (in_.Take(","));
    }
    if (!where_first) Where();
    Returning();
  }

  void Assignment(Expression& action) {
    in_.Expect("=");
    const Token& function = in_.Peek();
    action.op = in_.Take("set_add") ? Op::kAdd : in_.Take("set_delete") ? Op::kDelete : Op::kSet;
    if (action.op != Op::kSet) return SetFunction(function, action);
    if (!IsComputable(action.operands.emplace_back(in_.Sum()))) in_.Malformed("Expected a value");
  }

  void SetFunction(const Token& function, Expression& action) {
    const std::string_view name = action.op == Op::kAdd ? "SET_ADD" : "SET_DELETE";
    in_.Expect("(");
    const Token& first = in_.Peek();
    in_.Terms(")", action);
    std::vector<Expression>& arguments = action.operands;
    if (arguments.size() != 2) {
      in_.Fail(errors::kSetFunctionArguments(name, in_.PositionOf(function)));
    } else if (arguments[0].path != action.path) {
      in_.Fail(errors::kSetFunctionTarget(name, in_.PositionOf(function)));
    } else if (!arguments[1].value || !IsSet(arguments[1].value.type())) {
      in_.Fail(errors::kSetFunctionValue(name, in_.PositionOf(first)));
    }
    arguments.erase(arguments.begin());
  }

  void Delete() {
    statement_.verb = Statement::Verb::kDelete;
    in_.Expect("FROM");
    SourceWithoutAlias();
    Where();
    Returning();
    if (const auto& clause = statement_.returning;
        clause && (clause->modified_only || clause->after)) {
      in_.Fail(errors::kDeleteReturning(clause->modified_only ? "MODIFIED" : "ALL",
                                        clause->after ? "NEW" : "OLD"));
    }
  }

  void Source() {
    statement_.table = in_.Name();
    if (in_.Take(".")) statement_.index = in_.Name();
    if (in_.At(".")) in_.Fail(errors::kLongSource());
  }

  void SourceWithoutAlias() {
    Source();
    const bool named =
        in_.Peek().kind == Token::Kind::kWord || in_.Peek().kind == Token::Kind::kQuotedName;
    const auto at = [this](const char* word) { return in_.At(word); };
    const auto clauses = {"WHERE", "ORDER", "SET", "REMOVE", "RETURNING", "LIMIT", "GROUP"};
    if (named && std::ranges::none_of(clauses, at)) in_.Fail(errors::kAlias());
  }

  void Where() {
    if (in_.Take("WHERE")) statement_.where = in_.Condition();
  }

  void Returning() {
    if (!in_.Take("RETURNING")) return;
    Statement::Returning clause;
    clause.modified_only = in_.Take("MODIFIED");
    if (!clause.modified_only) in_.Expect("ALL");
    clause.after = in_.Take("NEW");
    if (!clause.after) in_.Expect("OLD");
    in_.Expect("*");
    statement_.returning = clause;
  }

  TermParser& in_;
  Statement statement_;
};

}  // namespace

absl::StatusOr<Statement> ParseStatement(std::string_view text, std::span<const Value> parameters,
                                         Arena& arena) {
  ASSIGN_OR_RETURN(std::vector<Token> tokens, Lex(text, arena));
  TermParser terms(text, std::move(tokens), parameters, arena);
  return StatementParser(terms).Parse();
}

std::string TableOfStatement(std::string_view text) {
  if (text.size() > limits::kStatementLength) return "";
  Arena arena;
  absl::StatusOr<std::vector<Token>> tokens = Lex(text, arena);
  if (!tokens.ok()) return "";
  TermParser terms(text, *std::move(tokens), {}, arena);
  StatementParser parser(terms);
  parser.Parse().IgnoreError();  // The table is named before any parameter.
  return std::string(parser.table());
}

}  // namespace dowser::dynamodb

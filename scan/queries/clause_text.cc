#include "scan/queries/clause_text.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/views.h"
#include "emulator/datastore/gql/lexer.h"
#include "emulator/datastore/gql_shape.h"
#include "scan/words.h"

namespace dowser::scan {
namespace {

std::string_view Trimmed(std::string_view text) {
  return View(absl::StripAsciiWhitespace(Absl(text)));
}

// Go's client takes a name with spaces in quotes.
std::string PlainName(std::string_view text) {
  text = Trimmed(text);
  const bool quoted = text.size() > 2 && text.front() == text.back() &&
                      (text.front() == '"' || text.front() == '`');
  return std::string(quoted ? text.substr(1, text.size() - 2) : text);
}

// Of GQL that does not parse as a whole.
std::string KindAfterFrom(std::string_view gql) {
  using Kind = datastore::gql::Token::Kind;
  datastore::gql::Lexer lexer(gql, datastore::gql::Dialect::kEither);
  while (lexer.next().kind != Kind::kEnd && !lexer.Accept("FROM")) lexer.Take();
  const datastore::gql::Token name = lexer.Take();
  const bool cut_short = lexer.next().source.data() == name.source.data() + name.source.size() &&
                         lexer.next().kind == Kind::kBinding;
  return name.kind == Kind::kWord && !cut_short ? std::string(name.source) : "";
}

}  // namespace

std::optional<Clause> ParseCondition(std::string_view text) {
  text = Trimmed(text);
  size_t name_end = text.find_last_not_of("<>=!") + 1;
  if (name_end == text.size() && text.find(' ') != std::string_view::npos &&
      OperatorNamed(LastPiece(text, ' '))) {
    name_end = text.rfind(' ');
  }
  const std::string_view symbol = Trimmed(text.substr(name_end));
  const std::optional<datastore::FilterOp> op = OperatorNamed(symbol.empty() ? "=" : symbol);
  if (name_end == 0 || !op) return std::nullopt;
  return Clause{Clause::Type::kFilter, PlainName(text.substr(0, name_end)), *op};
}

Clause ParseSort(std::string_view text) {
  text = Trimmed(text);
  const bool descending = text.starts_with('-');
  return {.type = Clause::Type::kSort,
          .name = PlainName(text.substr(descending ? 1 : 0)),
          .descending = descending};
}

std::vector<Clause> ParseGql(State& state, const Text& gql, bool whole) {
  using Type = Clause::Type;
  const std::string text =
      absl::StrCat(whole ? "" : "SELECT * FROM Model ",
                   absl::StrReplaceAll(gql.text, {{std::string(1, Text::kHole), "@hole"}}));
  const absl::StatusOr<datastore::QueryShape> shape = datastore::ShapeOfGql(text);
  std::vector<Clause> clauses;
  const std::string kind = shape.ok() ? shape->kind : KindAfterFrom(text);
  if (whole && !kind.empty()) clauses.push_back({Type::kKind, kind});
  if (!shape.ok()) {
    const std::string reason =
        gql.whole() ? absl::StrCat("the GQL is not valid: ", shape.status().message())
                    : "a part of the GQL is not known until the code runs";
    if (whole && kind.empty()) clauses.push_back({Type::kUnknownKind, reason});
    clauses.push_back({.type = Type::kUnknown, .name = reason, .doubt = gql.doubt});
    return clauses;
  }

  Clause any{Type::kAnyOf};
  for (const std::vector<datastore::FilterShape>& branch : shape->branches) {
    Clause all{Type::kAllOf};
    for (const datastore::FilterShape& filter : branch) {
      all.parts.push_back(state.NewPart({Type::kFilter, filter.property, filter.op}));
    }
    any.parts.push_back(state.NewPart(std::move(all)));
  }
  clauses.push_back(std::move(any));
  for (const datastore::Sort& sort : shape->sorts) {
    clauses.push_back({.type = Type::kSort,
                       .name = sort.property,
                       .descending = sort.direction == datastore::Direction::kDescending});
  }
  for (const std::string& name : shape->projection) clauses.push_back({Type::kProjection, name});
  for (const std::string& name : shape->distinct_on) clauses.push_back({Type::kDistinctOn, name});
  for (const std::string& name : shape->aggregated) clauses.push_back({Type::kAggregated, name});
  if (shape->ancestor) clauses.push_back({Type::kAncestor});
  if (shape->keys_only) clauses.push_back({Type::kKeysOnly});
  if (shape->counted) clauses.push_back({Type::kCounted});
  return clauses;
}

}  // namespace dowser::scan

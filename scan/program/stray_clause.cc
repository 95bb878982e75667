#include "scan/program/stray_clause.h"

#include <algorithm>

#include "scan/queries/clause_text.h"
#include "scan/words.h"

namespace dowser::scan {
namespace {

// jQuery's selectors and SQL's "name DESC" are not.
bool IsPlainName(std::string_view name) {
  return !name.empty() && IsWordCharacter(name[0]) &&
         std::ranges::all_of(name, [](char c) { return IsWordCharacter(c) || c == '.'; });
}

}  // namespace

bool TakesLiteralClause(const Verb* verb) {
  const Arg first = verb->arguments[0];
  return verb->on == On::kQuery &&
         (first == Arg::kCondition || first == Arg::kProperty || first == Arg::kSorts);
}

// Angular and Django register template filters by `filter(name, function)`, so there must be an
// operator. Without one it is an equality, and those alone need no index.
std::string PropertyOfCondition(std::string_view text) {
  const std::optional<Clause> filter = ParseCondition(text);
  return filter && IsPlainName(filter->name) && !IsPlainName(text) ? filter->name : "";
}

std::string PropertyOfLiteralClause(const Verb& verb, const Node& call) {
  if (!TakesLiteralClause(&verb)) return "";
  const std::string text(call[1].text);
  if (verb.arguments[0] == Arg::kCondition) return PropertyOfCondition(text);
  const bool sorts = verb.arguments[0] == Arg::kSorts;
  const bool has_operator = call.children.size() == 4 || OperatorNamed(call[0].text);
  const std::string name = sorts ? ParseSort(text).name : text;
  return IsPlainName(name) && (sorts || has_operator) ? name : "";
}

}  // namespace dowser::scan

#pragma once

// Filters and sort orders that stand apart from any known query. They show that a query was missed,
// such as one that a wrapper from another package started.

#include <string>

#include "scan/libraries/library.h"
#include "scan/program/module.h"

namespace dowser::scan {

struct StrayClause {
  const Module* module;
  const Node* call;
  std::string property;
};

// Whether the verb may be given a property's name as a string.
bool TakesLiteralClause(const Verb* verb);

// Whether it is a method call that starts with a string.
inline bool MayBeLiteralClause(const Node& node) {
  return node.form == Form::kCall && node.children.size() > 1 && node[0].form == Form::kMember &&
         node[1].form == Form::kText;
}

// Of a text such as "due <"; of any other, empty.
std::string PropertyOfCondition(std::string_view text);

// Empty unless that call is such a use of `verb` as other libraries' calls of its name are not.
std::string PropertyOfLiteralClause(const Verb& verb, const Node& call);

}  // namespace dowser::scan

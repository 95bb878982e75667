#pragma once

// The expression language.
//
//   condition  := condition OR condition | condition AND condition | NOT condition
//               | "(" condition ")" | call | operand comparator operand
//               | operand BETWEEN operand AND operand | operand IN "(" operands ")"
//   update     := (SET path "=" sum, ... | REMOVE path, ... | (ADD | DELETE) path :value, ...)+
//   projection := path, ...
//   sum        := operand (("+" | "-") operand)?
//   operand    := path | :value | call | "(" operand ")"
//   call       := name "(" operands ")"
//   path       := (name | #name) ("." (name | #name) | "[" digits "]")*

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "absl/container/node_hash_map.h"
#include "absl/status/statusor.h"
#include "emulator/dynamodb/expressions/expression.h"

namespace dowser::dynamodb {

enum class Grammar { kCondition, kUpdate, kProjection };

// Parses each text once.
class ExpressionCache {
 public:
  // A copy of the tree, whose views last until Trim is called. Its placeholders are still to be
  // bound: a step's name may be a "#name", and each value is a `placeholder`.
  absl::StatusOr<Expression> Parse(Grammar grammar, std::string_view text);

  // Starts afresh if the cache is over its limit.
  void Trim();

 private:
  std::array<absl::node_hash_map<std::string, Expression>, 3> trees_;  // By grammar.
  size_t text_bytes_ = 0;
};

}  // namespace dowser::dynamodb

#pragma once

// PartiQL's statements. For their conditions, sums and literals see term_parser.h.
//
//   select := SELECT ("*" | path, ...) FROM table ("." index)? (WHERE condition)?
//             (ORDER BY (name (ASC | DESC)?), ...)?
//   exists := EXISTS "(" select ")"
//   insert := INSERT INTO table VALUE literal
//   update := (UPDATE table action+ WHERE condition | FROM table WHERE condition action+)
//             returning?
//   delete := DELETE FROM table WHERE condition returning?
//   action := SET (path "=" (sum | (set_add | set_delete) "(" path "," literal ")")), ...
//           | REMOVE path, ...
//   returning := RETURNING (ALL | MODIFIED) (OLD | NEW) "*"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "emulator/dynamodb/expressions/expression.h"

namespace dowser::dynamodb {

struct Statement {
  enum class Verb { kSelect, kExists, kInsert, kUpdate, kDelete };

  struct Ordering {
    std::string_view attribute;
    bool descending = false;
  };

  struct Returning {
    bool modified_only = false;
    bool after = false;
  };

  Verb verb = Verb::kSelect;
  std::string_view table;
  std::string_view index;
  Expression where;
  Expression projection;  // In written order; its paths may overlap.
  std::vector<Ordering> order;
  Value item;
  Expression update;
  std::optional<Returning> returning;
};

// The statement, with `parameters` in place of its question marks. It views all three arguments.
absl::StatusOr<Statement> ParseStatement(std::string_view text, std::span<const Value> parameters,
                                         Arena& arena);

// The table that a statement names; empty if it is malformed before it does so.
std::string TableOfStatement(std::string_view text);

}  // namespace dowser::dynamodb

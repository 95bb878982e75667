#pragma once

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "emulator/dynamodb/values/value.h"

namespace dowser::dynamodb {

struct Token {
  enum class Kind { kWord, kQuotedName, kString, kNumber, kSymbol, kEnd };

  Kind kind;
  std::string_view text;  // Without its quotes.
  size_t offset;
};

// The tokens of a PartiQL statement, then one of kind kEnd. They view `statement` and `arena`.
absl::StatusOr<std::vector<Token>> Lex(std::string_view statement, Arena& arena);

}  // namespace dowser::dynamodb

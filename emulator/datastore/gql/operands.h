#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "emulator/datastore/gql/lexer.h"
#include "emulator/datastore/messages.h"

namespace dowser::datastore::gql {

// A name, in backquotes or else not a keyword.
absl::StatusOr<std::string> TakeName(Lexer& lexer);

// Reads a query's literals and bindings.
class OperandReader {
 public:
  // KEY literals default to the namespace `space`. With `placeholders`, a binding needs no
  // parameter: it becomes a value that is valid where it stands.
  OperandReader(Lexer& lexer, const api::GqlQuery& query, std::string_view space,
                bool placeholders);

  bool AtValue() const;

  // `for_key` and `for_list` say what a placeholder must stand for.
  absl::Status TakeValue(api::Value& value, bool for_key, bool for_list = false);

  // The operand of LIMIT or OFFSET: a number or a cursor.
  absl::StatusOr<std::variant<int32_t, std::string>> TakePosition();

  // At the end: fails for a parameter that is badly named, or positional and unused.
  absl::Status CheckParameters() const;

 private:
  absl::StatusOr<const api::GqlQueryParameter*> Bound(const Token& binding);
  absl::Status TakeLiteral(api::Value& value);
  absl::Status TakeArray(api::Value& value, bool for_key);
  absl::Status TakeKeyLiteral(api::Key& key);
  absl::StatusOr<std::string> TakeStringArgument();
  absl::StatusOr<int64_t> TakeInteger();

  Lexer& lexer_;
  const api::GqlQuery& query_;
  std::string_view space_;
  bool placeholders_;
  std::vector<bool> used_;
  size_t bound_bytes_ = 0;
};

}  // namespace dowser::datastore::gql

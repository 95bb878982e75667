#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace dowser::datastore::gql {

struct Token {
  enum class Kind {
    kWord,  // A keyword or a name without quotes.
    kQuotedName,
    kString,
    kInteger,
    kDouble,
    kBinding,
    kSymbol,
    kEnd,
    kInvalid,
  };

  Kind kind = Kind::kEnd;
  std::string_view source;  // As written.
  std::string text;         // Without quotes, escapes or "@"; a word in upper case.
};

// Reads GQL one token ahead.
class Lexer {
 public:
  explicit Lexer(std::string_view source) : source_(source), rest_(source) { Take(); }

  const Token& next() const { return next_; }
  Token Take();

  // Whether the next token is this keyword (given in upper case) or symbol.
  bool At(std::string_view text) const;
  // Whether it is this word followed by "(".
  bool AtCall(std::string_view word) const;
  // Takes it if so.
  bool Accept(std::string_view text);
  absl::Status Expect(std::string_view text);

  // The syntax error for a next token that is not `wanted`.
  absl::Status Unexpected(std::string_view wanted) const;

 private:
  Token Scan();

  std::string_view source_;
  std::string_view rest_;
  Token next_;
};

}  // namespace dowser::datastore::gql

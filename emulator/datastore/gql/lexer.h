#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace dowser::datastore::gql {

// The API speaks Cloud Datastore's GQL. Text that is only read for its shape may also be in the GQL
// of App Engine's libraries.
enum class Dialect { kCloud, kEither };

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
  std::string text;         // Without quotes, escapes or a binding's sign; a word in upper case.
};

// Reads GQL one token ahead.
class Lexer {
 public:
  Lexer(std::string_view source, Dialect dialect)
      : source_(source), rest_(source), dialect_(dialect) {
    Take();
  }

  bool allows_app_engine() const { return dialect_ == Dialect::kEither; }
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
  Dialect dialect_;
  Token next_;
};

}  // namespace dowser::datastore::gql

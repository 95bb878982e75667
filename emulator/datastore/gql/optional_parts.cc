#include "emulator/datastore/gql/optional_parts.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "emulator/datastore/gql/lexer.h"

namespace dowser::datastore::gql {
namespace {

constexpr int kMostOptionalParts = 16;

using Forms = std::vector<std::string>;

class Expander {
 public:
  explicit Expander(std::string_view query) : lexer_(query, Dialect::kEither), unread_(query) {}

  absl::StatusOr<Forms> Whole() {
    ASSIGN_OR_RETURN(Forms forms, UpToClosingBracket());
    if (lexer_.At("]")) return lexer_.Unexpected("the end of the query");
    return forms;
  }

 private:
  absl::StatusOr<Forms> UpToClosingBracket() {
    Forms forms(1);
    while (true) {
      const std::string_view text = TakeText();
      for (std::string& form : forms) form += text;
      if (!lexer_.At("[")) return forms;
      if (++parts_ > kMostOptionalParts) {
        return absl::InvalidArgumentError(absl::StrFormat(
            "a query may have at most %d optional parts; write it as several", kMostOptionalParts));
      }
      TakeBracket();
      ASSIGN_OR_RETURN(const Forms inner, UpToClosingBracket());
      if (!lexer_.At("]")) return lexer_.Unexpected("\"]\"");
      TakeBracket();
      const size_t without = forms.size();
      for (std::string& form : forms) form += ' ';
      for (const std::string& part : inner) {
        for (size_t i = 0; i < without; ++i) forms.push_back(forms[i] + part + ' ');
      }
    }
  }

  // Up to the next bracket that is not in quotes.
  std::string_view TakeText() {
    while (lexer_.next().kind != Token::Kind::kEnd && !lexer_.At("[") && !lexer_.At("]")) {
      lexer_.Take();
    }
    return unread_.substr(0, lexer_.next().source.data() - unread_.data());
  }

  void TakeBracket() { unread_.remove_prefix(lexer_.Take().source.data() + 1 - unread_.data()); }

  Lexer lexer_;
  std::string_view unread_;
  int parts_ = 0;
};

std::string MendCondition(std::string_view form) {
  std::string mended;
  bool has_where = false;
  for (Lexer lexer(form, Dialect::kEither); lexer.next().kind != Token::Kind::kEnd;) {
    const bool starts_condition = lexer.At("WHERE") || (lexer.At("AND") && !has_where);
    const Token token = lexer.Take();
    if (!starts_condition) {
      mended.append(token.source).push_back(' ');
      continue;
    }
    lexer.Accept("AND");
    const bool is_empty = lexer.next().kind == Token::Kind::kEnd || lexer.At("ORDER") ||
                          lexer.At("LIMIT") || lexer.At("OFFSET") || lexer.At(")") || lexer.At(";");
    if (!is_empty) mended += has_where ? "AND " : "WHERE ";
    has_where = true;
  }
  return mended;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ExpandOptionalParts(std::string_view query) {
  ASSIGN_OR_RETURN(Forms forms, Expander(query).Whole());
  if (forms.size() > 1) std::ranges::transform(forms, forms.begin(), MendCondition);
  return forms;
}

}  // namespace dowser::datastore::gql

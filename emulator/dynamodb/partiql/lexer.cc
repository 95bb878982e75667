#include "emulator/dynamodb/partiql/lexer.h"

#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "emulator/dynamodb/errors.h"

namespace dowser::dynamodb {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

class Lexer {
 public:
  Lexer(std::string_view text, Arena& arena) : text_(text), arena_(arena) {}

  // Nothing if the text has no token here.
  std::optional<Token> Next() {
    if (!SkipBlanks()) return std::nullopt;
    start_ = at_;
    if (at_ == text_.size()) return Made(Token::Kind::kEnd);
    const char first = text_[at_];
    if (first == '\'') return Quoted(Token::Kind::kString);
    if (first == '"') return Quoted(Token::Kind::kQuotedName);
    if (IsDigitAt(at_) || (first == '.' && IsDigitAt(at_ + 1))) return Number();
    if (!IsWordAt(at_)) return Symbol();
    while (IsWordAt(at_)) ++at_;
    return Made(Token::Kind::kWord);
  }

 private:
  char CharacterAt(size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  bool IsDigitAt(size_t at) const { return absl::ascii_isdigit(CharacterAt(at)); }
  bool IsWordAt(size_t at) const {
    const char c = CharacterAt(at);
    return absl::ascii_isalnum(c) || c == '_' || c == '$';
  }

  Token Made(Token::Kind kind) const { return {kind, text_.substr(start_, at_ - start_), start_}; }

  // Fails on a comment that does not end.
  bool SkipBlanks() {
    while (true) {
      while (absl::ascii_isspace(CharacterAt(at_))) ++at_;
      const std::string_view opening = text_.substr(at_, 2);
      if (opening == "--") {
        at_ = std::min(text_.find('\n', at_), text_.size());
      } else if (opening == "/*") {
        const size_t closing = text_.find("*/", at_ + 2);
        if (closing == kNowhere) return false;
        at_ = closing + 2;
      } else {
        return true;
      }
    }
  }

  // A doubled quote stands for one.
  std::optional<Token> Quoted(Token::Kind kind) {
    const char quote = text_[at_];
    std::string& content = arena_.NewString();
    do {
      const size_t closing = text_.find(quote, at_ + 1);
      if (closing == kNowhere) return std::nullopt;
      if (at_ != start_) content += quote;
      content += text_.substr(at_ + 1, closing - at_ - 1);
      at_ = closing + 1;
    } while (CharacterAt(at_) == quote);
    return Token{kind, content, start_};
  }

  Token Number() {
    SkipDigits();
    if (CharacterAt(at_) == '.') {
      ++at_;
      SkipDigits();
    }
    if (absl::ascii_tolower(CharacterAt(at_)) == 'e') {
      const char sign = CharacterAt(at_ + 1);
      const size_t digits = at_ + (sign == '+' || sign == '-' ? 2 : 1);
      if (IsDigitAt(digits)) at_ = digits;
      SkipDigits();
    }
    return Made(Token::Kind::kNumber);
  }

  void SkipDigits() {
    while (IsDigitAt(at_)) ++at_;
  }

  std::optional<Token> Symbol() {
    const std::string_view pair = text_.substr(at_, 2);
    if (pair == "<<" || pair == ">>" || pair == "<=" || pair == ">=" || pair == "<>" ||
        pair == "!=") {
      at_ += 2;
    } else if (std::string_view("()[]{},.:;?*+-=<>").find(text_[at_]) != kNowhere) {
      ++at_;
    } else {
      return std::nullopt;
    }
    return Made(Token::Kind::kSymbol);
  }

  const std::string_view text_;
  Arena& arena_;
  size_t at_ = 0;
  size_t start_ = 0;
};

}  // namespace

absl::StatusOr<std::vector<Token>> Lex(std::string_view statement, Arena& arena) {
  constexpr size_t kTypicalTokens = 32;
  Lexer lexer(statement, arena);
  std::vector<Token> tokens;
  tokens.reserve(kTypicalTokens);
  while (const std::optional<Token> token = lexer.Next()) {
    tokens.push_back(*token);
    if (token->kind == Token::Kind::kEnd) return tokens;
  }
  return errors::kMalformedStatement("");
}

}  // namespace dowser::dynamodb

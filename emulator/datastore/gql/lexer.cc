#include "emulator/datastore/gql/lexer.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "base/views.h"
#include "emulator/datastore/errors.h"

namespace dowser::datastore::gql {
namespace {

using Kind = Token::Kind;

bool IsNameCharacter(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

template <typename Predicate>
size_t Skip(std::string_view text, size_t from, Predicate matches) {
  return std::find_if_not(text.begin() + from, text.end(), matches) - text.begin();
}

std::string_view SkipSpace(std::string_view text) {
  return View(absl::StripLeadingAsciiWhitespace(Absl(text)));
}

void AppendEscape(char letter, std::string& text) {
  constexpr std::string_view kLetters = "0bnrtZ";
  constexpr std::string_view kMeanings{"\0\b\n\r\t\x1a", kLetters.size()};
  if (letter == '%' || letter == '_') text.push_back('\\');  // As in SQL, these keep it.
  const size_t known = kLetters.find(letter);
  text.push_back(known == std::string_view::npos ? letter : kMeanings[known]);
}

Token ScanQuoted(std::string_view text) {
  const char quote = text[0];
  Token token{quote == '`' ? Kind::kQuotedName : Kind::kString};
  for (size_t i = 1; i < text.size(); ++i) {
    const bool more = i + 1 < text.size();
    if (text[i] == '\\' && more) {
      AppendEscape(text[++i], token.text);
    } else if (text[i] != quote || (more && text[i + 1] == quote)) {
      token.text.push_back(text[text[i] == quote ? ++i : i]);
    } else {
      token.source = text.substr(0, i + 1);
      return token;
    }
  }
  return {Kind::kInvalid, text};
}

// A token of no length if `text` does not start with a number.
Token ScanNumber(std::string_view text) {
  const auto is_at = [text](size_t at, std::string_view options) {
    return at < text.size() && options.find(text[at]) != std::string_view::npos;
  };
  const size_t digits = is_at(0, "+-") ? 1 : 0;
  const size_t whole = Skip(text, digits, absl::ascii_isdigit);
  size_t end = is_at(whole, ".") ? Skip(text, whole + 1, absl::ascii_isdigit) : whole;
  if (whole == digits && end <= whole + 1) return {};
  if (is_at(end, "eE")) {
    const size_t exponent = end + (is_at(end + 1, "+-") ? 2 : 1);
    if (is_at(exponent, "0123456789")) end = Skip(text, exponent, absl::ascii_isdigit);
  }
  const std::string_view number = text.substr(0, end);
  return {end == whole ? Kind::kInteger : Kind::kDouble, number, std::string(number)};
}

}  // namespace

Token Lexer::Take() {
  Token scanned = Scan();
  rest_.remove_prefix(scanned.source.size());
  return std::exchange(next_, std::move(scanned));
}

Token Lexer::Scan() {
  rest_ = SkipSpace(rest_);
  if (rest_.empty()) return {Kind::kEnd, rest_};
  const char first = rest_[0];
  if (first == '\'' || first == '"' || first == '`') return ScanQuoted(rest_);
  if (Token number = ScanNumber(rest_); !number.source.empty()) return number;
  const bool binds = first == '@' || (first == ':' && allows_app_engine());
  if (binds || IsNameCharacter(first)) {
    const std::string_view word = rest_.substr(0, Skip(rest_, 1, IsNameCharacter));
    if (!binds) return {Kind::kWord, word, absl::AsciiStrToUpper(Absl(word))};
    return {word.size() > 1 ? Kind::kBinding : Kind::kInvalid, word, std::string(word.substr(1))};
  }
  const bool pair = (first == '<' || first == '>' || first == '!') && rest_.substr(1, 1) == "=";
  const std::string_view symbol = rest_.substr(0, pair ? 2 : 1);
  return {Kind::kSymbol, symbol, std::string(symbol)};
}

bool Lexer::At(std::string_view text) const {
  return (next_.kind == Kind::kWord || next_.kind == Kind::kSymbol) && next_.text == text;
}

bool Lexer::AtCall(std::string_view word) const {
  return At(word) && SkipSpace(rest_).starts_with('(');
}

bool Lexer::Accept(std::string_view text) {
  if (!At(text)) return false;
  Take();
  return true;
}

absl::Status Lexer::Expect(std::string_view text) {
  return Accept(text) ? absl::OkStatus() : Unexpected(absl::StrFormat("\"%s\"", text));
}

absl::Status Lexer::Unexpected(std::string_view wanted) const {
  const std::string_view before = source_.substr(0, next_.source.data() - source_.data());
  const size_t line = std::count(before.begin(), before.end(), '\n') + 1;
  const size_t column = before.size() - (before.rfind('\n') + 1) + 1;
  const std::string found =
      next_.kind == Kind::kEnd ? "the end of the query" : absl::StrFormat("\"%s\"", next_.source);
  return errors::kGqlSyntax(found, line, column, wanted);
}

}  // namespace dowser::datastore::gql

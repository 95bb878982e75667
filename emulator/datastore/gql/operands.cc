#include "emulator/datastore/gql/operands.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "base/status_macros.h"
#include "emulator/datastore/entities/keys.h"
#include "emulator/datastore/errors.h"
#include "emulator/datastore/limits.h"
#include "google/protobuf/util/time_util.h"
#include "suggest/datastore/query_shape.h"

namespace dowser::datastore::gql {
namespace {

void SetPlaceholder(api::Value& value, bool for_key, bool for_list) {
  api::Value& one = for_list ? *value.mutable_array_value()->add_values() : value;
  if (!for_key) return one.set_integer_value(0);
  api::Key::PathElement& element = *one.mutable_key_value()->add_path();
  element.set_kind("Placeholder");
  element.set_id(1);
}

bool IsKeywordOfBoth(std::string_view word) {
  constexpr std::string_view kKeywords[] = {"AND",    "ASC", "BY",    "DESC",   "DISTINCT",
                                            "FROM",   "IN",  "IS",    "LIMIT",  "NOT",
                                            "OFFSET", "OR",  "ORDER", "SELECT", "WHERE"};
  return std::ranges::count(kKeywords, word) > 0;
}

bool AtAppEngineLiteral(const Lexer& lexer) {
  if (!lexer.allows_app_engine()) return false;
  if (!lexer.AtCall("KEY")) {
    return std::ranges::any_of(std::array{"DATE", "DATETIME", "GEOPT", "TIME", "USER"},
                               [&](const char* name) { return lexer.AtCall(name); });
  }
  // Cloud Datastore's has its kind without quotes.
  Lexer ahead = lexer;
  ahead.Take();
  ahead.Take();
  return ahead.next().kind == Token::Kind::kString || ahead.next().kind == Token::Kind::kBinding;
}

}  // namespace

absl::StatusOr<std::string> TakeName(Lexer& lexer) {
  const Token& next = lexer.next();
  const bool double_quoted = next.kind == Token::Kind::kString && next.source.starts_with('"');
  if (next.kind == Token::Kind::kQuotedName || (double_quoted && lexer.allows_app_engine())) {
    return lexer.Take().text;
  }
  if (next.kind != Token::Kind::kWord) return lexer.Unexpected("a name");
  const bool reserved =
      lexer.allows_app_engine() ? IsKeywordOfBoth(next.text) : IsGqlKeyword(next.text);
  if (reserved) return lexer.Unexpected("a name (put a keyword in backquotes)");
  return std::string(lexer.Take().source);
}

OperandReader::OperandReader(Lexer& lexer, const api::GqlQuery& query, std::string_view space,
                             bool placeholders)
    : lexer_(lexer),
      query_(query),
      space_(space),
      placeholders_(placeholders),
      used_(query.positional_bindings_size()) {}

bool OperandReader::AtValue() const {
  const Token::Kind kind = lexer_.next().kind;
  return kind == Token::Kind::kString || kind == Token::Kind::kInteger ||
         kind == Token::Kind::kDouble || kind == Token::Kind::kBinding || lexer_.At("TRUE") ||
         lexer_.At("FALSE") || lexer_.At("NULL") || lexer_.AtCall("KEY") || lexer_.AtCall("BLOB") ||
         lexer_.AtCall("DATETIME") || lexer_.AtCall("ARRAY") || AtAppEngineLiteral(lexer_);
}

absl::Status OperandReader::TakeValue(api::Value& value, bool for_key, bool for_list) {
  if (for_list && lexer_.allows_app_engine() && lexer_.At("(")) return TakeArray(value, for_key);
  if (!AtValue()) return lexer_.Unexpected("a value");
  if (lexer_.AtCall("ARRAY")) return TakeArray(value, for_key);
  if (AtAppEngineLiteral(lexer_)) {
    SetPlaceholder(value, for_key, /*for_list=*/false);
    while (lexer_.next().kind != Token::Kind::kEnd && !lexer_.At(")")) lexer_.Take();
    return lexer_.Expect(")");
  }
  if (lexer_.next().kind != Token::Kind::kBinding) return TakeLiteral(value);
  const Token binding = lexer_.Take();
  if (placeholders_) {
    SetPlaceholder(value, for_key, for_list);
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const api::GqlQueryParameter* parameter, Bound(binding));
  if (!parameter->has_value()) return errors::kGqlWrongBinding(binding.source, "a value");
  // Each use is a copy, so a short query could otherwise grow without bound.
  bound_bytes_ += parameter->value().ByteSizeLong();
  if (bound_bytes_ > limits::kRequestBytes) return errors::kRequestTooLarge(limits::kRequestBytes);
  value = parameter->value();
  return absl::OkStatus();
}

absl::StatusOr<std::variant<int32_t, std::string>> OperandReader::TakePosition() {
  const Token token = lexer_.next();
  int64_t number = 0;
  if (token.kind != Token::Kind::kBinding) {
    ASSIGN_OR_RETURN(number, TakeInteger());
    if (!query_.allow_literals()) return errors::kGqlLiteral(token.source);
  } else if (lexer_.Take(); !placeholders_) {
    ASSIGN_OR_RETURN(const api::GqlQueryParameter* parameter, Bound(token));
    if (parameter->has_cursor()) return parameter->cursor();
    if (!parameter->value().has_integer_value()) {
      return errors::kGqlWrongBinding(token.source, "an integer or a cursor");
    }
    number = parameter->value().integer_value();
  }
  if (number != static_cast<int32_t>(number))
    return errors::kGqlBadLiteral("32-bit integer", number);
  return static_cast<int32_t>(number);
}

absl::Status OperandReader::CheckParameters() const {
  for (const auto& [name, parameter] : query_.named_bindings()) {
    const auto allowed = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '$'; };
    if (name.empty() || absl::ascii_isdigit(name[0]) || IsReserved(name) ||
        !std::all_of(name.begin(), name.end(), allowed)) {
      return errors::kGqlBadBindingName(name);
    }
  }
  const auto unused = std::find(used_.begin(), used_.end(), false);
  return unused == used_.end() ? absl::OkStatus()
                               : errors::kGqlUnusedPosition(unused - used_.begin() + 1);
}

absl::StatusOr<const api::GqlQueryParameter*> OperandReader::Bound(const Token& binding) {
  if (!absl::ascii_isdigit(binding.text[0])) {
    const auto found = query_.named_bindings().find(binding.text);
    if (found == query_.named_bindings().end()) return errors::kGqlAbsentName(binding.text);
    return &found->second;
  }
  int number = 0;
  if (!absl::SimpleAtoi(binding.text, &number) || number < 1 || number > std::ssize(used_)) {
    return errors::kGqlAbsentPosition(binding.text);
  }
  used_[number - 1] = true;
  return &query_.positional_bindings(number - 1);
}

absl::Status OperandReader::TakeLiteral(api::Value& value) {
  if (!query_.allow_literals()) return errors::kGqlLiteral(lexer_.next().source);
  if (lexer_.Accept("KEY")) return TakeKeyLiteral(*value.mutable_key_value());
  if (lexer_.Accept("BLOB")) {
    ASSIGN_OR_RETURN(const std::string text, TakeStringArgument());
    const bool valid = absl::WebSafeBase64Unescape(text, value.mutable_blob_value());
    return valid ? absl::OkStatus() : errors::kGqlBadLiteral("blob", text);
  }
  if (lexer_.Accept("DATETIME")) {
    ASSIGN_OR_RETURN(const std::string text, TakeStringArgument());
    const bool valid = google::protobuf::util::TimeUtil::FromString(
        absl::AsciiStrToUpper(text), value.mutable_timestamp_value());
    return valid ? absl::OkStatus() : errors::kGqlBadLiteral("datetime", text);
  }
  if (lexer_.next().kind == Token::Kind::kInteger) {
    ASSIGN_OR_RETURN(const int64_t number, TakeInteger());
    value.set_integer_value(number);
    return absl::OkStatus();
  }
  const Token token = lexer_.Take();
  if (token.kind == Token::Kind::kString) {
    value.set_string_value(token.text);
  } else if (token.kind == Token::Kind::kDouble) {
    double number = 0;
    if (!absl::SimpleAtod(token.text, &number)) return errors::kGqlBadLiteral("double", token.text);
    value.set_double_value(number);
  } else if (token.text == "NULL") {
    value.set_null_value(google::protobuf::NULL_VALUE);
  } else {
    value.set_boolean_value(token.text == "TRUE");
  }
  return absl::OkStatus();
}

absl::Status OperandReader::TakeArray(api::Value& value, bool for_key) {
  api::ArrayValue& array = *value.mutable_array_value();
  lexer_.Accept("ARRAY");
  RETURN_IF_ERROR(lexer_.Expect("("));
  if (lexer_.Accept(")")) return absl::OkStatus();
  do {
    if (lexer_.AtCall("ARRAY")) return errors::kNestedArray();
    RETURN_IF_ERROR(TakeValue(*array.add_values(), for_key));
  } while (lexer_.Accept(","));
  return lexer_.Expect(")");
}

// ( [PROJECT('p'),] [NAMESPACE('n'),] Kind, id-or-name, ... )
absl::Status OperandReader::TakeKeyLiteral(api::Key& key) {
  api::PartitionId& partition = *key.mutable_partition_id();
  partition.set_namespace_id(std::string(space_));
  RETURN_IF_ERROR(lexer_.Expect("("));
  for (const bool project : {true, false}) {
    if (!lexer_.AtCall(project ? "PROJECT" : "NAMESPACE")) continue;
    lexer_.Take();
    ASSIGN_OR_RETURN(*(project ? partition.mutable_project_id() : partition.mutable_namespace_id()),
                     TakeStringArgument());
    RETURN_IF_ERROR(lexer_.Expect(","));
  }
  if (placeholders_) partition.Clear();  // Any partition will do where no request names one.
  do {
    api::Key::PathElement& element = *key.add_path();
    ASSIGN_OR_RETURN(*element.mutable_kind(), TakeName(lexer_));
    RETURN_IF_ERROR(lexer_.Expect(","));
    if (lexer_.next().kind == Token::Kind::kString) {
      element.set_name(lexer_.Take().text);
    } else {
      ASSIGN_OR_RETURN(const int64_t id, TakeInteger());
      element.set_id(id);
    }
  } while (lexer_.Accept(","));
  return lexer_.Expect(")");
}

absl::StatusOr<std::string> OperandReader::TakeStringArgument() {
  RETURN_IF_ERROR(lexer_.Expect("("));
  if (lexer_.next().kind != Token::Kind::kString) return lexer_.Unexpected("a string");
  std::string text = lexer_.Take().text;
  RETURN_IF_ERROR(lexer_.Expect(")"));
  return text;
}

absl::StatusOr<int64_t> OperandReader::TakeInteger() {
  if (lexer_.next().kind != Token::Kind::kInteger) return lexer_.Unexpected("an integer");
  const Token token = lexer_.Take();
  int64_t number = 0;
  if (!absl::SimpleAtoi(token.text, &number)) return errors::kGqlBadLiteral("integer", token.text);
  return number;
}

}  // namespace dowser::datastore::gql

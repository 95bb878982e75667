// The part of TermParser that reads literals.

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/views.h"
#include "emulator/dynamodb/errors.h"
#include "emulator/dynamodb/limits.h"
#include "emulator/dynamodb/partiql/term_parser.h"
#include "emulator/dynamodb/values/number.h"

namespace dowser::dynamodb {

bool TermParser::AtLiteral() const {
  if (Peek().kind == Token::Kind::kString || Peek().kind == Token::Kind::kNumber) return true;
  const auto at = [this](const char* text) { return At(text); };
  return std::ranges::any_of(
      std::initializer_list<const char*>{"?", "-", "+", "[", "{", "<<", "TRUE", "FALSE", "NULL"},
      at);
}

// Always a value, even after an error.
Value TermParser::Literal() {
  const Value value = Take("[")    ? Collection("]")
                      : Take("{")  ? Collection("}")
                      : Take("<<") ? Collection(">>")
                                   : Scalar();
  return value ? value : arena_.NewValue(Type::kNull, "");
}

Value TermParser::Scalar() {
  if (Peek().kind == Token::Kind::kString) return arena_.NewValue(Type::kString, Advance().text);
  if (Take("NULL")) return arena_.NewValue(Type::kNull, "");
  if (Take("TRUE")) return arena_.NewValue(Type::kBool, "\1");
  if (Take("FALSE")) return arena_.NewValue(Type::kBool, {"\0", 1});
  if (!Take("?")) return NumberLiteral();
  if (parameters_used_ < parameters_.size()) return parameters_[parameters_used_++];
  Fail(errors::kParameterCount());
  return {};
}

Value TermParser::NumberLiteral() {
  std::string text(At("-") || At("+") ? Advance().text : "");
  if (Peek().kind != Token::Kind::kNumber) {
    Malformed("Expected a value");
    return {};
  }
  text += Advance().text;
  const size_t exponent_at = text.find_first_of("eE");
  if (int32_t exponent = 0; exponent_at != std::string::npos &&
                            !absl::SimpleAtoi(text.substr(exponent_at + 1), &exponent)) {
    Malformed("");
  }
  const absl::StatusOr<std::string> number = NormalizeNumber(text);
  if (number.ok()) return arena_.NewValue(Type::kNumber, *number);
  Fail(errors::kUnderRoot(View(number.status().message()), literal_path_));
  return {};
}

Value TermParser::Collection(std::string_view closing) {
  std::vector<NamedValue> parts;
  if (++literal_depth_ > limits::kNestingLevels + 1) Fail(errors::kNestedTooDeeply());
  while (error_.ok() && !Take(closing)) {
    if (!parts.empty()) Expect(",");
    const size_t outer_path = literal_path_.size();
    std::string_view name;
    if (closing == "}") {
      if (Peek().kind != Token::Kind::kString) Malformed("Expected a name in single quotes");
      name = Advance().text;
      if (name.empty()) Fail(errors::kEmptyAttributeName());
      Expect(":");
    }
    // An inserted item's own attributes are not named in errors.
    if (closing != "}") absl::StrAppendFormat(&literal_path_, "[%d]", parts.size());
    if (closing == "}" && !(in_item_ && literal_depth_ == 1)) (literal_path_ += '.') += name;
    parts.emplace_back(name, Literal());
    literal_path_.resize(outer_path);
  }
  --literal_depth_;
  return error_.ok() ? Compose(closing, parts) : Value();
}

Value TermParser::Compose(std::string_view closing, std::vector<NamedValue>& parts) {
  std::string& bytes = arena_.NewString();
  if (closing == "}") {
    AppendMap(parts, bytes);
  } else if (closing == "]") {
    const size_t opened = OpenValue(Type::kList, bytes);
    for (const NamedValue& part : parts) bytes += part.second.encoded();
    CloseValue(opened, bytes);
  } else {
    std::vector<Value> members;
    for (const auto& [name, member] : parts) {
      if (!IsOrdered(member.type()) || member.type() != parts.front().second.type()) {
        Fail(errors::kBagTypes());
      }
      members.push_back(member);
    }
    if (members.empty()) Fail(errors::kEmptyBag());
    if (!error_.ok()) return {};
    const auto show = [](std::string* out, const NamedValue& part) {
      *out += part.second.payload();
    };
    if (!AppendSet(members, bytes)) {
      Fail(members.front().Is(Type::kString)
               ? errors::kRepeatedStrings(absl::StrJoin(parts, ", ", show))
               : errors::kRepeatedNumbers());
    }
  }
  return Value(bytes.data());
}

Value TermParser::ItemLiteral() {
  in_item_ = true;
  const Value item = Literal();
  if (!item.Is(Type::kMap)) Fail(errors::kInsertValue());
  if (DepthOf(item) > limits::kNestingLevels + 1) Fail(errors::kNestedTooDeeply());
  return item;
}

}  // namespace dowser::dynamodb

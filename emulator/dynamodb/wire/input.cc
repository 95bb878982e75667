#include "emulator/dynamodb/wire/input.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/views.h"
#include "emulator/dynamodb/errors.h"
#include "emulator/dynamodb/limits.h"

namespace dowser::dynamodb {
namespace {

bool IsChoice(std::string_view text, std::string_view choices) {
  for (absl::string_view choice : absl::StrSplit(Absl(choices), ',')) {
    if (View(absl::StripLeadingAsciiWhitespace(choice)) == text) return true;
  }
  return false;
}

int64_t CharacterCount(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

bool IsResourceName(std::string_view text) {
  return std::ranges::all_of(
      text, [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '.' || c == '-'; });
}

std::optional<std::string_view> Input::String(std::string_view name, const Rule& rule) const {
  const Json member = Member(name, Json::Kind::kString, rule);
  if (!member) return std::nullopt;
  const std::string_view text = member.string();
  if (rule.resource_name && !IsResourceName(text)) {
    Violate(name, rule, text, "Member must satisfy regular expression pattern: [a-zA-Z0-9_.-]+");
  }
  if (!rule.choices.empty() && !IsChoice(text, rule.choices)) {
    Violate(name, rule, text,
            absl::StrFormat("Member must satisfy enum value set: [%s]", rule.choices));
    return std::nullopt;
  }
  return text;
}

std::optional<int64_t> Input::Integer(std::string_view name, const Rule& rule) const {
  const Json member = Member(name, Json::Kind::kInteger, rule);
  return member ? std::optional(member.integer()) : std::nullopt;
}

std::optional<bool> Input::Bool(std::string_view name, const Rule& rule) const {
  const Json member = Member(name, Json::Kind::kBool, rule);
  return member ? std::optional(member.boolean()) : std::nullopt;
}

Json Input::List(std::string_view name, const Rule& rule) const {
  return Member(name, Json::Kind::kList, rule);
}

Json Input::Map(std::string_view name, const Rule& rule) const {
  return Member(name, Json::Kind::kObject, rule);
}

Input Input::Object(std::string_view name, const Rule& rule) const {
  const Json member = Map(name, rule);
  return {member, *problems_, member ? PathTo(name, rule) + "." : ""};
}

std::vector<Input> Input::Objects(std::string_view name, const Rule& rule) const {
  const Json list = List(name, rule);
  std::vector<Input> objects;
  if (std::cmp_greater(list.size(), rule.most)) return objects;
  objects.reserve(list.size());
  for (size_t i = 0; i < list.size() && Accept(list[i], Json::Kind::kObject); ++i) {
    objects.emplace_back(list[i], *problems_,
                         absl::StrCat(PathTo(name, rule), ".", i + 1, ".member."));
  }
  return objects;
}

std::vector<std::string_view> Input::Strings(std::string_view name, const Rule& rule) const {
  const Json list = List(name, rule);
  std::vector<std::string_view> strings;
  for (size_t i = 0; i < list.size() && Accept(list[i], Json::Kind::kString); ++i) {
    strings.push_back(list[i].string());
  }
  return strings;
}

std::vector<std::pair<std::string_view, Input>> Input::NamedObjects(std::string_view name,
                                                                    const Rule& rule) const {
  const Json map = Map(name, rule);
  std::vector<std::pair<std::string_view, Input>> objects;
  if (std::cmp_greater(map.size(), rule.most)) return objects;
  for (size_t i = 0; i < map.size() && Accept(map[i], Json::Kind::kObject); ++i) {
    const std::string path = absl::StrFormat("%s.%s.member.", PathTo(name, rule), map.NameAt(i));
    objects.emplace_back(map.NameAt(i), Input(map[i], *problems_, path));
  }
  return objects;
}

void Input::Violate(std::string_view name, const Rule& rule, std::string_view value,
                    std::string_view constraint) const {
  if (problems_->violations.size() == limits::kReportedViolations) return;
  std::string shown = absl::StrFormat("'%s' ", value);
  if (!Has(name)) shown = "null ";
  problems_->violations.push_back(
      absl::StrFormat("Value %sat '%s' failed to satisfy constraint: %s", rule.terse ? "" : shown,
                      PathTo(name, rule), constraint));
}

absl::Status Input::Check() const {
  const std::vector<std::string>& violations = problems_->violations;
  if (!problems_->unreadable.ok() || violations.empty()) return problems_->unreadable;
  if (violations.size() == 1) return errors::kOneViolation(violations.front());
  return errors::kViolations(violations.size(), absl::StrJoin(violations, "; "));
}

Json Input::Member(std::string_view name, Json::Kind kind, const Rule& rule) const {
  const Json member = object_.Find(name);
  if (!member) {
    if (rule.required && object_) Violate(name, rule, "", "Member must not be null");
    return {};
  }
  if (!Accept(member, kind)) return {};
  if (rule.least != Rule().least || rule.most != Rule().most) CheckBounds(name, member, kind, rule);
  return member;
}

bool Input::Accept(Json json, Json::Kind kind) const {
  const absl::Status readable = json.Expect(kind);
  problems_->unreadable.Update(readable);
  return readable.ok();
}

void Input::CheckBounds(std::string_view name, Json member, Json::Kind kind,
                        const Rule& rule) const {
  const bool is_string = kind == Json::Kind::kString;
  const bool is_integer = kind == Json::Kind::kInteger;
  const int64_t measure = is_integer  ? member.integer()
                          : is_string ? CharacterCount(member.string())
                                      : static_cast<int64_t>(member.size());
  if (measure >= rule.least && measure <= rule.most) return;
  const bool low = measure < rule.least;
  Violate(
      name, rule, is_string ? member.string() : member.ToText(),
      absl::StrCat("Member must have ", is_integer ? "value" : "length", low ? " greater" : " less",
                   " than or equal to ", low ? rule.least : rule.most));
}

std::string Input::PathTo(std::string_view name, const Rule& rule) const {
  std::string path = path_;
  path += name;
  if (!rule.terse && !name.empty()) path[path_.size()] = absl::ascii_tolower(name.front());
  return path;
}

}  // namespace dowser::dynamodb

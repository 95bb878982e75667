#include "server/control/arguments.h"

#include <cmath>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "base/json_reader.h"
#include "base/utf8.h"
#include "base/views.h"
#include "web/codecs.h"

namespace dowser::server {

Arguments::Arguments(std::string_view json, std::string_view query) {
  for (const absl::string_view pair : absl::StrSplit(Absl(query), '&', absl::SkipEmpty())) {
    const std::string name(pair.substr(0, pair.find('=')));
    unread_[name] = web::QueryParameter(View(pair), name);
  }
  if (json.empty()) return;
  rapidjson::Document object;
  status_ = ParseJson("request", 1, json, object);
  if (!object.IsObject()) {
    Fail("The request must be a JSON object.");
    return;
  }
  for (const auto& member : std::as_const(object).GetObject()) {
    const rapidjson::Value& value = member.value;
    const std::string name(member.name.GetString(), member.name.GetStringLength());
    if (value.IsString()) {
      unread_[name].emplace(value.GetString(), value.GetStringLength());
    } else if (value.IsNumber()) {
      unread_[name] = absl::StrFormat("%.17g", value.GetDouble());
    } else if (value.IsBool()) {
      unread_[name] = value.GetBool() ? "true" : "false";
    } else if (!value.IsNull()) {
      unread_[name] = std::nullopt;
    }
  }
}

std::string Arguments::Text(const std::string& name) {
  const bool given = Has(name);
  std::string text = TextOrEmpty(name);
  // Taking an empty name for an absent one could turn one worker's reset into everyone's.
  if (given && text.empty()) Fail(absl::StrFormat("\"%s\" must be text, and not empty.", name));
  return text;
}

std::string Arguments::TextOrEmpty(const std::string& name) {
  auto entry = unread_.extract(name);
  if (entry.empty()) return "";
  if (entry.mapped() && IsUtf8(*entry.mapped())) return *std::move(entry.mapped());
  Fail(absl::StrFormat("\"%s\" must be a string in UTF-8 or a number.", name));
  return "";
}

bool Arguments::Flag(const std::string& name) {
  const std::string text = TextOrEmpty(name);
  if (!text.empty() && text != "true" && text != "false")
    Fail(absl::StrFormat("\"%s\" must be true or false.", name));
  return text == "true";
}

std::optional<double> Arguments::Number(const std::string& name, double least, double most) {
  const std::string text = Text(name);
  double number = 0;
  if (absl::SimpleAtod(text, &number) && number >= least && number <= most) return number;
  if (!text.empty())
    Fail(absl::StrFormat("\"%s\" must be a number from %.16g to %.16g.", name, least, most));
  return std::nullopt;
}

std::optional<int64_t> Arguments::Integer(const std::string& name, int64_t least) {
  const std::optional<double> number = Number(name, static_cast<double>(least), INT32_MAX);
  if (!number) return std::nullopt;
  if (*number != std::trunc(*number)) Fail(absl::StrFormat("\"%s\" must be a whole number.", name));
  return static_cast<int64_t>(*number);
}

void Arguments::Fail(std::string_view message) {
  status_.Update(absl::InvalidArgumentError(Absl(message)));
}

absl::Status Arguments::Check() const {
  if (!status_.ok() || unread_.empty()) return status_;
  return absl::InvalidArgumentError(
      absl::StrFormat("\"%s\" is not an argument of this call.", unread_.begin()->first));
}

}  // namespace dowser::server

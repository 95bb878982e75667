#include "base/json_text.h"

#include <rapidjson/prettywriter.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>

#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "base/text.h"
#include "base/views.h"

namespace dowser {

JsonText::JsonText(double value)
    : text_(std::isfinite(value) ? absl::StrFormat("%.15g", value) : "null") {}

JsonText::JsonText(std::string_view value) : text_(DoubleQuoted(value)) {}

JsonText JsonText::ObjectOf(const auto& members) {
  constexpr std::string_view kMarksOfMember = R"("":,)";
  size_t size = 1;
  for (const auto& [name, value] : members)
    size += name.size() + value.text_.size() + kMarksOfMember.size();
  JsonText object;
  std::string& text = object.text_;
  text.reserve(size);
  text += '{';
  for (const auto& [name, value] : members) {
    if (text.size() > 1) text += ',';
    AppendDoubleQuoted(name, text);
    text += ':';
    text += value.text_;
  }
  text += '}';
  return object;
}

JsonText JsonText::Object(const Members& members) { return ObjectOf(members); }

JsonText JsonText::Object(ListedMembers members) { return ObjectOf(members); }

std::string JsonText::Pretty() const {
  rapidjson::StringBuffer buffer;
  rapidjson::PrettyWriter writer(buffer);
  writer.SetIndent(' ', 2);
  rapidjson::StringStream stream(text_.c_str());
  rapidjson::Reader().Parse<rapidjson::kParseFullPrecisionFlag>(stream, writer);
  // RapidJSON leaves DEL and the C1 controls bare, which terminals obey.
  std::string pretty;
  for (const absl::string_view line :
       absl::StrSplit(absl::string_view{buffer.GetString(), buffer.GetSize()}, '\n')) {
    absl::StrAppend(&pretty, Printable(View(line)), "\n");
  }
  return pretty;
}

}  // namespace dowser

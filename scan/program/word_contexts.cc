#include "scan/program/word_contexts.h"

#include <algorithm>

#include "base/text.h"
#include "base/views.h"
#include "scan/program/stray_clause.h"
#include "scan/words.h"

namespace dowser::scan {
namespace {

// The string with which a method's arguments start, or nothing.
std::string_view FirstString(std::string_view before, std::string_view after) {
  constexpr size_t kLongestName = 200;
  if (!IsCalledAsMethod(before, after)) return "";
  after = View(absl::StripLeadingAsciiWhitespace(Absl(after.substr(1, kLongestName))));
  if (after.find_first_of("\"'`") != 0) return "";
  return after.substr(1, after.find(after[0], 1) - 1);
}

}  // namespace

bool IsCalled(std::string_view /*before*/, std::string_view after) {
  return after.starts_with('(');
}

bool IsCalledAsMethod(std::string_view before, std::string_view after) {
  return IsCalled(before, after) &&
         View(absl::StripTrailingAsciiWhitespace(Absl(before))).ends_with('.');
}

bool IsCalledWithText(std::string_view before, std::string_view after) {
  return !FirstString(before, after).empty();
}

bool IsCalledWithCondition(std::string_view before, std::string_view after) {
  return !PropertyOfCondition(FirstString(before, after)).empty();
}

std::string_view PackageName(std::string_view text) {
  std::string_view name;
  HasWord(WithoutBom(text), "package", [&](std::string_view before, std::string_view after) {
    if (!LastPiece(before, '\n').empty()) return false;
    after = View(absl::StripLeadingAsciiWhitespace(Absl(after)));
    name = {after.begin(), std::ranges::find_if_not(after, IsWordCharacter)};
    return true;
  });
  return name;
}

bool MayBeDeclared(std::string_view before, std::string_view /*after*/) {
  const std::string_view line = View(absl::StripAsciiWhitespace(Absl(LastPiece(before, '\n'))));
  return line.empty() || IsOneOf(line, "const var type func") || line.ends_with(',') ||
         (line.starts_with("func") && line.ends_with(')'));
}

bool IsAssignedFromOutside(std::string_view before, std::string_view after) {
  after = View(absl::StripLeadingAsciiWhitespace(Absl(after)));
  return before.ends_with('.') && !before.ends_with("self.") && !before.ends_with("this.") &&
         after.starts_with('=') && !after.starts_with("==");
}

}  // namespace dowser::scan

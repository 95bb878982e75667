#include "suggest/advice_settings.h"

#include <algorithm>

namespace dowser {
namespace {

// Not fnmatch(), since `?`, `[` and `\` are plain characters in a kind's name.
bool MatchesWildcards(std::string_view pattern, std::string_view name) {
  size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == name;
  if (!name.starts_with(pattern.substr(0, star))) return false;
  name.remove_prefix(star);
  pattern.remove_prefix(star + 1);
  for (star = pattern.find('*'); star != std::string_view::npos; star = pattern.find('*')) {
    const size_t found = name.find(pattern.substr(0, star));
    if (found == std::string_view::npos) return false;
    name.remove_prefix(found + star);
    pattern.remove_prefix(star + 1);
  }
  return name.ends_with(pattern);
}

}  // namespace

bool AdviceSettings::IsTestOnly(std::string_view name) const {
  return std::ranges::any_of(
      test_only, [&](const std::string& pattern) { return MatchesWildcards(pattern, name); });
}

}  // namespace dowser

#include "suggest/dynamodb/table_family.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

namespace dowser::dynamodb {
namespace {

constexpr std::string_view kNameSeparators = "-_.";
constexpr std::string_view kUuidForm = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

bool StartsWithUuid(std::string_view text) {
  return std::ranges::equal(text.substr(0, kUuidForm.size()), kUuidForm, [](char c, char form) {
    return form == 'x' ? absl::ascii_isxdigit(c) : c == '-' || c == '_';
  });
}

// Words, and words with a number such as orders2 or v2, are not.
bool LooksRandom(std::string_view part) {
  if (part.size() < 6) return false;
  if (std::ranges::all_of(part, absl::ascii_isxdigit)) return true;
  int digit_edges = 0;
  int consonants = 0;
  int most_consonants = 0;
  for (size_t i = 0; i < part.size(); ++i) {
    if (i > 0 && absl::ascii_isdigit(part[i]) != absl::ascii_isdigit(part[i - 1])) ++digit_edges;
    const bool is_consonant = absl::ascii_islower(part[i]) &&
                              std::string_view("aeiouy").find(part[i]) == std::string_view::npos;
    consonants = is_consonant ? consonants + 1 : 0;
    most_consonants = std::max(most_consonants, consonants);
  }
  return digit_edges >= 3 || most_consonants >= 6 ||
         (digit_edges > 0 && absl::ascii_isdigit(part[0])) ||
         (digit_edges == 2 && most_consonants >= 4 &&
          std::ranges::none_of(part, absl::ascii_isupper));
}

// The length of the id that is joined to a word without a separator, as in orders1718000000.
size_t JoinedIdLength(std::string_view part) {
  constexpr size_t kLeastDigits = 6;
  const size_t digits = part.size() - (part.find_last_not_of("0123456789") + 1);
  return digits >= kLeastDigits ? digits : 0;
}

}  // namespace

std::string WithoutRandomParts(std::string_view name) {
  std::string family;
  while (!name.empty()) {
    size_t length = std::min(name.find_first_of(kNameSeparators), name.size());
    if (StartsWithUuid(name)) length = kUuidForm.size();
    const std::string_view part = name.substr(0, length);
    const size_t random = StartsWithUuid(name) || LooksRandom(part) ? length : JoinedIdLength(part);
    family += part.substr(0, length - random);
    if (random == length && family.size() >= 2 && family[family.size() - 2] == '*') {
      family.pop_back();  // Random parts side by side are one.
    } else if (random > 0) {
      family += '*';
    }
    family += name.substr(length, 1);
    name.remove_prefix(std::min(length + 1, name.size()));
  }
  return family;
}

std::string WithoutLastPart(std::string_view name) {
  const size_t last = name.find_last_of(kNameSeparators);
  if (last == std::string_view::npos) return std::string(name);
  return std::string(name.substr(0, last + 1)) + '*';
}

std::string WithKeyNames(std::string_view family, const KeySchema& key) {
  const auto add_name = [](std::string* out, const KeyAttribute& part) { *out += part.name; };
  return absl::StrFormat("%s (%s)", family, absl::StrJoin(key.attributes, ", ", add_name));
}

std::string_view WithoutKeyNames(std::string_view name) { return name.substr(0, name.find(" (")); }

}  // namespace dowser::dynamodb

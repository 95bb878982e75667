#include "suggest/dynamodb/naming.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "base/views.h"
#include "suggest/dynamodb/table_family.h"

namespace dowser::dynamodb {
namespace {

using Vocabulary = absl::flat_hash_set<std::string>;

Vocabulary VocabularyOf(const char* words) { return absl::StrSplit(words, ' '); }

bool EndsInWordOf(std::string_view name, const Vocabulary& vocabulary) {
  const std::vector<std::string> words = WordsOf(name);
  return !words.empty() && vocabulary.contains(words.back());
}

std::string_view Singular(std::string_view word) {
  if (word.size() > 1 && absl::ascii_tolower(word.back()) == 's') word.remove_suffix(1);
  return word;
}

}  // namespace

std::vector<std::string_view> TypeAttributesOf(const KeySchema& key, const StatedTypes& stated) {
  if (!stated.attribute.empty()) return {stated.attribute};
  std::vector<std::string_view> names(kTypeAttributes.begin(), kTypeAttributes.end());
  if (key.IsOverloaded()) {
    names.insert(names.end(), kPlainTypeAttributes.begin(), kPlainTypeAttributes.end());
  }
  std::erase_if(names, [&](std::string_view name) { return key.Find(name) != nullptr; });
  return names;
}

std::vector<std::string> WordsOf(std::string_view name) {
  std::vector<std::string> words;
  char last = ' ';
  for (const char c : name) {
    if (absl::ascii_isalnum(c)) {
      if (!absl::ascii_isalnum(last) || absl::ascii_isdigit(c) != absl::ascii_isdigit(last) ||
          (absl::ascii_isupper(c) && absl::ascii_islower(last))) {
        words.emplace_back();
      }
      words.back() += absl::ascii_tolower(c);
    }
    last = c;
  }
  return words;
}

bool IsOverloadedKeyName(std::string_view name) {
  static const Vocabulary kRoles =
      VocabularyOf("pk sk hk rk hash range sort partition primary gsi lsi gs gsipk gsisk gpk gsk");
  static const Vocabulary kFillers = VocabularyOf("key idx index ls lsk");
  bool has_role = false;
  for (const std::string& word : WordsOf(name)) {
    has_role |= kRoles.contains(word);
    if (!kRoles.contains(word) && !kFillers.contains(word) && !absl::ascii_isdigit(word[0])) {
      return false;
    }
  }
  return has_role;
}

bool IsNamedLikeCategory(std::string_view name) {
  static const Vocabulary kWords = VocabularyOf(
      "status state type kind stage phase role tier plan level priority severity visibility flag "
      "active enabled deleted archived published dummy constant static");
  const std::vector<std::string> words = WordsOf(name);
  return EndsInWordOf(name, kWords) || (words.size() > 1 && words[0] == "is");
}

bool IsNamedLikeIdentifier(std::string_view name) {
  static const Vocabulary kWords = VocabularyOf(
      "id ids uuid ulid guid userid key code token slug sku email phone handle name username login "
      "user customer owner author member player account tenant org organization organisation team "
      "assignee sender recipient url arn isbn");
  return EndsInWordOf(name, kWords);
}

bool IsNamedLikeTime(std::string_view name) {
  static const Vocabulary kWords = VocabularyOf(
      "at on time date day timestamp ts created updated modified createdat updatedat ct md ttl");
  return EndsInWordOf(name, kWords);
}

bool IsNamedLikeVariable(std::string_view name) {
  static const Vocabulary kWords = VocabularyOf(
      "status state stage phase category priority score points rank rating votes likes position "
      "price "
      "updated modified last due deadline expires scheduled");
  return std::ranges::any_of(WordsOf(name), [](const auto& word) { return kWords.contains(word); });
}

bool IsConstantWord(std::string_view word) {
  static const Vocabulary kWords =
      VocabularyOf("all global public ok x yes true any dummy constant");
  return kWords.contains(absl::AsciiStrToLower(Absl(word)));
}

bool IsStateWord(std::string_view word) {
  static const Vocabulary kWords = VocabularyOf(
      "new open closed done todo doing pending active inactive draft published archived deleted "
      "read unread queued running failed completed placed paid shipped delivered cancelled "
      "canceled approved rejected");
  return kWords.contains(absl::AsciiStrToLower(Absl(word)));
}

bool IsSchemaWord(std::string_view word) {
  static const Vocabulary kWords = VocabularyOf(
      "meta metadata profile detail info config setting summary stat counter count total root "
      "user account customer org organization tenant team group member membership role owner "
      "author email phone address session token key device order item line product cart invoice "
      "payment shipment sku category categorie tag review rating post article comment reply like "
      "follow follower following feed timeline message msg thread channel chat notification inbox "
      "project task ticket issue board job event log audit entry entrie record file folder doc "
      "document version game player score leaderboard match book course status state type date day "
      "shard queue lock subscription booking room store shop warehouse transaction txn");
  return kWords.contains(absl::AsciiStrToLower(Absl(word))) ||
         kWords.contains(absl::AsciiStrToLower(Absl(Singular(word))));
}

bool LooksConstant(std::string_view value, std::string_view table) {
  constexpr size_t kLongestWord = 24;
  if (value.size() > kLongestWord || !std::ranges::all_of(value, absl::ascii_isalpha)) return false;
  const auto is_value = [&](const std::string& word) { return IsSameNoun(word, value); };
  return IsConstantWord(value) || IsStateWord(value) ||
         (std::ranges::all_of(value, absl::ascii_isupper) && IsSchemaWord(value)) ||
         std::ranges::any_of(WordsOf(WithoutKeyNames(table)), is_value);
}

bool IsSameNoun(std::string_view a, std::string_view b) {
  return absl::EqualsIgnoreCase(Absl(Singular(a)), Absl(Singular(b)));
}

}  // namespace dowser::dynamodb

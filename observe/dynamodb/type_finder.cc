#include "observe/dynamodb/type_finder.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/views.h"
#include "emulator/dynamodb/observer.h"
#include "suggest/dynamodb/naming.h"

namespace dowser::observe {
namespace {

constexpr size_t kMaxClues = 4096;

uint32_t LengthBit(std::string_view name) { return uint32_t{1} << (name.size() % 32); }

// Keys that differ only in their ids mostly have the same outline, and so are studied once. Of each
// segment it takes what stands before the first digit.
void AddOutline(dynamodb::Value key, dynamodb::Fingerprint& outline) {
  if (!key.Is(dynamodb::Type::kString)) return;
  const std::string_view text = key.payload();
  for (const char* at = text.begin(); at < text.end();) {
    const char* end = at;
    while (end < text.end() && *end != '|' && (*end > '9' || (*end < '0' && *end != '#'))) ++end;
    outline.Add({at, end});
    while (end < text.end() && !IsKeyDelimiter(*end)) ++end;
    at = end == text.end() ? end : end + 1;
  }
  outline.Add(0);
}

std::string_view LastLabel(const std::vector<KeyPart>& parts) {
  std::string_view last;
  for (const KeyPart& part : parts) {
    const bool is_filler = absl::StartsWithIgnoreCase(Absl(part.label), "meta") ||
                           dynamodb::IsConstantWord(part.label) ||
                           dynamodb::IsNamedLikeCategory(part.label);
    if (!part.label.empty() && (last.empty() || !is_filler)) last = part.label;
  }
  return last;
}

bool ShareAWord(std::string_view labels, std::string_view type) {
  const std::string text = absl::AsciiStrToLower(Absl(type));
  return std::ranges::any_of(dynamodb::WordsOf(labels), [&](const std::string& word) {
    return absl::StrContains(text, word) || word.starts_with(text);
  });
}

bool Matches(const StatedType& type, dynamodb::Value item) {
  return std::ranges::all_of(type.patterns, [&](const auto& pattern) {
    const dynamodb::Value value = item.Find(pattern.first);
    return value && MatchesWildcards(pattern.second, value.payload());
  });
}

}  // namespace

TypeFinder::TypeFinder(const dynamodb::KeySchema& key, StatedTypes stated)
    : key_(key), stated_(std::move(stated)), has_labels_(key.IsOverloaded()) {
  type_attributes_ = dynamodb::TypeAttributesOf(key_, stated_);
  const auto admit = [&](std::string_view name) {
    if (!name.empty()) clue_lengths_[static_cast<uint8_t>(name[0])] |= LengthBit(name);
  };
  std::ranges::for_each(type_attributes_, admit);
  std::ranges::for_each(key_.attributes, admit, &dynamodb::KeyAttribute::name);
}

EntityName TypeFinder::TypeOf(dynamodb::Value item) {
  if (!item) return none_;
  for (const StatedType& type : stated_.types) {
    if (Matches(type, item)) return Intern(type.name);
  }
  const Clues clues = CluesIn(item);
  if (!clues.type && !has_labels_) return none_;
  dynamodb::Fingerprint clue;
  if (clues.type) clue.Add(clues.type.encoded());
  const bool is_doubtful = clues.type && IsDoubtful(clues);
  if (!clues.type || is_doubtful) {
    AddOutline(clues.partition, clue);
    AddOutline(clues.sort, clue);
  }
  if (by_clue_.size() >= kMaxClues) by_clue_.clear();
  EntityName& name = by_clue_[clue.value()];
  if (name != nullptr) return name;
  if (!clues.type) return name = Intern(NameFromLabels(item));
  const std::string type(ContextOf(item).type);
  const std::string labels = is_doubtful ? NameFromLabels(item) : "";
  return name = Intern(labels.empty() || ShareAWord(labels, type) ? type : labels);
}

// `type: "reboot"` may be only the sort of job that an item is.
bool TypeFinder::IsDoubtful(const Clues& clues) const {
  const std::string_view type = clues.type.payload();
  return !type.empty() && absl::ascii_islower(type[0]) && stated_.attribute.empty() &&
         std::ranges::count(dynamodb::kPlainTypeAttributes, type_attributes_[clues.type_rank]) > 0;
}

KeyContext TypeFinder::ContextOf(dynamodb::Value item) const {
  const Clues clues = CluesIn(item);
  if (!clues.type) return {item};
  const std::string_view type = clues.type.payload();
  return {item, IsNameLike(type) ? type : "", type_attributes_[clues.type_rank]};
}

TypeFinder::Clues TypeFinder::CluesIn(dynamodb::Value item) const {
  Clues clues;
  for (const dynamodb::Attribute attribute : item.attributes()) {
    const std::string_view name = attribute.name();
    if (name.empty() || (clue_lengths_[static_cast<uint8_t>(name[0])] & LengthBit(name)) == 0) {
      continue;
    }
    if (name == key_.attributes.front().name) {
      clues.partition = attribute.value;
    } else if (name == key_.attributes.back().name) {
      clues.sort = attribute.value;
    } else if (attribute.value.Is(dynamodb::Type::kString)) {
      const size_t rank = std::ranges::find(type_attributes_, name) - type_attributes_.begin();
      if (rank == type_attributes_.size() || rank > clues.type_rank) continue;
      clues.type = attribute.value;
      clues.type_rank = rank;
    }
  }
  return clues;
}

// USER for USER#1 and METADATA, USER/ORDER for USER#1 and ORDER#2, USER/* for USER#1 and
// 2030-01-01.
std::string TypeFinder::NameFromLabels(dynamodb::Value item) const {
  const std::string partition(LastLabel(PartsOfKey({item}, key_.attributes.front().name)));
  const std::string sort(LastLabel(PartsOfKey({item}, key_.attributes.back().name)));
  if (partition.empty() || sort == partition) return sort;
  if (absl::StartsWithIgnoreCase(sort, "meta")) return partition;
  return partition + "/" + (sort.empty() ? "*" : sort);
}

EntityName TypeFinder::Intern(std::string name) {
  if (names_.size() > kMaxTypes && !names_.contains(name)) return none_;
  return &*names_.insert(std::move(name)).first;
}

}  // namespace dowser::observe

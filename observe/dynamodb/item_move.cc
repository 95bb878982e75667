#include "observe/dynamodb/item_move.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "base/views.h"
#include "suggest/dynamodb/key_template.h"
#include "suggest/dynamodb/naming.h"

namespace dowser::observe {
namespace {

using dynamodb::Value;

bool IsBookkeeping(std::string_view name, Value value) {
  return dynamodb::IsNamedLikeTime(name) || dynamodb::IsOverloadedKeyName(name) ||
         absl::EndsWithIgnoreCase(Absl(name), "version") ||
         absl::StrContains(absl::AsciiStrToLower(Absl(name)), "modified") ||
         (value.Is(dynamodb::Type::kString) && value.payload().size() > 10 &&
          IsDate(value.payload().substr(0, 10)));
}

// A number that is padded so that it sorts, and perhaps counted down from a greatest one.
bool IsSortableNumber(std::string_view text) {
  return text.size() >= 4 && (text[0] == '0' || text[0] == '9') &&
         std::ranges::all_of(text, absl::ascii_isdigit);
}

class ItemComparison {
 public:
  ItemComparison(const dynamodb::KeySchema& key, const KeyContext& gone, const KeyContext& come)
      : key_(key), gone_(gone), come_(come) {}

  Likeness Judge() {
    for (const dynamodb::Attribute attribute : come_.item.attributes()) {
      if (!Admit(attribute.name(), gone_.item.Find(attribute.name()), attribute.value)) {
        return Likeness::kDifferent;
      }
    }
    for (const dynamodb::Attribute attribute : gone_.item.attributes()) {
      if (!come_.item.Find(attribute.name()) && !IsBookkeeping(attribute.name(), attribute.value)) {
        return Likeness::kDifferent;
      }
    }
    for (const dynamodb::KeyAttribute& attribute : key_.attributes) CompareKeys(attribute.name);
    if (changes_state_ && !changes_id_ && (shares_content_ || shares_id_))
      return Likeness::kSameItem;
    if (shares_content_) return Likeness::kSameContent;
    return shares_id_ ? Likeness::kSameIds : Likeness::kDifferent;
  }

 private:
  // Returns whether a move could do this to the attribute.
  bool Admit(std::string_view name, Value before, Value after) {
    if (key_.Find(name) != nullptr) return true;
    if (before == after) {
      if (dynamodb::IsNamedLikeIdentifier(name)) {
        shares_id_ = true;
      } else if (name != come_.type_attribute && name != dynamodb::kTypeVersionAttribute &&
                 !IsBookkeeping(name, after)) {
        shares_content_ = true;
      }
      return true;
    }
    if (!before || !IsInChangedKey(after)) {
      return IsBookkeeping(name, after) || IsCountedDown(name, after);
    }
    const std::string& partition = key_.attributes[0].name;
    const bool stays_in_collection = gone_.item.Find(partition) == come_.item.Find(partition);
    const bool varies = dynamodb::IsNamedLikeVariable(name);
    if (dynamodb::IsNamedLikeIdentifier(name) || (!varies && !stays_in_collection)) {
      changes_id_ = true;
    } else if (varies || !IsBookkeeping(name, after)) {
      changes_state_ = true;
    }
    return true;
  }

  // A score that the key holds as 999999 less the score.
  bool IsCountedDown(std::string_view name, Value value) const {
    const auto is_number = [](const KeyPart& part) { return IsSortableNumber(part.value); };
    return value.Is(dynamodb::Type::kNumber) && dynamodb::IsNamedLikeVariable(name) &&
           std::ranges::any_of(PartsOfKey(come_, key_.attributes.back().name), is_number);
  }

  bool IsInChangedKey(Value value) const {
    return std::ranges::any_of(key_.attributes, [&](const dynamodb::KeyAttribute& attribute) {
      const Value key = come_.item.Find(attribute.name);
      if (key == gone_.item.Find(attribute.name)) return false;
      const std::vector<std::string> parts =
          absl::StrSplit(Absl(key.payload()), absl::ByAnyChar("#|_"));
      return std::ranges::any_of(parts,
                                 [&](const std::string& part) { return Spells(part, value); }) ||
             (dynamodb::IsOrdered(value.type()) && value.payload().size() > 1 &&
              absl::StrContains(Absl(key.payload()), Absl(value.payload())));
    });
  }

  // Judges the parts that no attribute repeats.
  void CompareKeys(const std::string& attribute) {
    const std::vector<KeyPart> before = PartsOfKey(gone_, attribute);
    const std::vector<KeyPart> after = PartsOfKey(come_, attribute);
    if (before.size() != after.size()) {
      changes_id_ = true;
      return;
    }
    const auto values =
        std::ranges::count_if(after, [](auto& part) { return !part.value.empty(); });
    for (size_t i = 0; i < after.size(); ++i) {
      const KeyPart& part = after[i];
      if (part.value == before[i].value) {
        shares_id_ |= values > 1 && !part.value.empty();
      } else if (part.placeholder == dynamodb::kStateValue ||
                 (part.placeholder == attribute && dynamodb::IsNamedLikeVariable(attribute)) ||
                 (part.placeholder == dynamodb::kAnyValue && i + 1 < after.size() &&
                  IsSortableNumber(part.value))) {
        changes_state_ = true;
      } else if (part.placeholder == dynamodb::kAnyValue ||
                 (part.placeholder == attribute && attribute == key_.attributes[0].name)) {
        changes_id_ = true;
      }
    }
  }

  const dynamodb::KeySchema& key_;
  const KeyContext& gone_;
  const KeyContext& come_;
  bool shares_content_ = false;
  bool shares_id_ = false;
  bool changes_state_ = false;
  bool changes_id_ = false;
};

}  // namespace

Likeness CompareItems(const dynamodb::KeySchema& key, const KeyContext& gone,
                      const KeyContext& come) {
  return ItemComparison(key, gone, come).Judge();
}

}  // namespace dowser::observe

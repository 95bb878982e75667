#include "observe/dynamodb/key_look.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "suggest/dynamodb/key_template.h"
#include "suggest/dynamodb/naming.h"

namespace dowser::observe {
namespace {

KeyLook LookOfValue(const KeyPart& part, bool stands_alone, std::string_view table) {
  if (part.placeholder == dynamodb::kStateValue) return KeyLook::kConstant;
  if (IsDate(part.value)) return KeyLook::kWord;
  if (dynamodb::IsNamedLikeCategory(part.placeholder)) {
    const bool is_sharded = part.value.size() > 2 && absl::ascii_isdigit(part.value.back());
    return is_sharded ? KeyLook::kIdentifier : KeyLook::kConstant;
  }
  if (dynamodb::IsNamedLikeIdentifier(part.placeholder)) return KeyLook::kIdentifier;
  if (dynamodb::LooksConstant(part.value, table) && part.placeholder != dynamodb::kAnyValue) {
    return KeyLook::kConstant;
  }
  const auto is_letter = [](char c) { return absl::ascii_isalpha(c) || c == '_'; };
  return stands_alone && std::ranges::all_of(part.value, is_letter) ? KeyLook::kWord
                                                                    : KeyLook::kIdentifier;
}

bool IsLabelOfSortKey(const KeyContext& context, const dynamodb::KeySchema& key,
                      std::string_view word) {
  return std::ranges::any_of(
      PartsOfKey(context, key.attributes.back().name),
      [&](const KeyPart& part) { return dynamodb::IsSameNoun(part.label, word); });
}

}  // namespace

KeyLook LookOfPartitionKey(const KeyContext& context, const dynamodb::TableDefinition& table,
                           const dynamodb::IndexDefinition* index) {
  KeyLook look = KeyLook::kConstant;
  for (const dynamodb::KeyAttribute& attribute : (index ? index->key : table.key).partition()) {
    const std::vector<KeyPart> parts = PartsOfKey(context, attribute.name);
    for (const KeyPart& part : parts) {
      if (part.placeholder.empty()) continue;
      // A table's own key in capitals may be a ticker or a tenant.
      if (part.placeholder == dynamodb::kWordValue &&
          (index != nullptr || IsLabelOfSortKey(context, table.key, part.value))) {
        continue;
      }
      look = std::max(look, LookOfValue(part, parts.size() == 1 && part.label.empty(), table.name));
    }
  }
  return look;
}

}  // namespace dowser::observe

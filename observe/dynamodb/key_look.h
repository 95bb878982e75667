#pragma once

#include "observe/dynamodb/key_parts.h"
#include "suggest/dynamodb/table_definition.h"

namespace dowser::observe {

// Tests often have one user or one tenant, so a key that is constant in them is so in production
// only if it looks the part.
enum class KeyLook {
  kConstant,    // Code spells it out, or it is one of a few states: POSTS, STATUS#open.
  kWord,        // It may be either: ann, 2030-01-31.
  kIdentifier,  // It names a thing: user-17, ORG#ACME.
};

// `index` is null for the table. REQUIRES: the item has the key.
KeyLook LookOfPartitionKey(const KeyContext& context, const dynamodb::TableDefinition& table,
                           const dynamodb::IndexDefinition* index);

}  // namespace dowser::observe

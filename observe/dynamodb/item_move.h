#pragma once

#include "observe/dynamodb/key_parts.h"
#include "suggest/dynamodb/table_definition.h"

namespace dowser::observe {

// How an item that was deleted relates to one that was put under another key.
enum class Likeness {
  kDifferent,
  // They have only ids in common, as do the items that keep an email address unique.
  kSameIds,
  // Only an id in the key differs: a move, or one test's fixture after another's.
  kSameContent,
  // Only something that changes in an item's life differs, such as its state or score.
  kSameItem,
};

// Times, versions, index keys and copies of the key may differ in a move.
Likeness CompareItems(const dynamodb::KeySchema& key, const KeyContext& gone,
                      const KeyContext& come);

}  // namespace dowser::observe

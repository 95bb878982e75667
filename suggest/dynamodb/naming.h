#pragma once

// What the names of attributes say of their values. Tests hold too few items to show whether an
// attribute has many values or few, so its name often has to.

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "suggest/advice_settings.h"
#include "suggest/dynamodb/table_definition.h"

namespace dowser::dynamodb {

// Where ElectroDB, OneTable, DynamoDB Toolbox, TypeDORM, Amplify and PynamoDB keep an item's type,
// then the names that people choose for it.
inline constexpr std::array<std::string_view, 21> kTypeAttributes = {
    "__edb_e__",  "_type",       "_et",        "__en",       "__typename",  "cls",      "_cls",
    "_entity",    "__type",      "entityType", "EntityType", "entity_type", "entity",   "Entity",
    "recordType", "record_type", "RecordType", "itemType",   "item_type",   "ItemType", "_t"};

// These name a type only in a table with overloaded keys. Elsewhere they are ordinary data.
inline constexpr std::array<std::string_view, 5> kPlainTypeAttributes = {"type", "Type", "TYPE",
                                                                         "kind", "Kind"};

// ElectroDB tests this beside the type.
inline constexpr std::string_view kTypeVersionAttribute = "__edb_v__";

// Those that may name the type of a table's items, the most trusted first.
std::vector<std::string_view> TypeAttributesOf(const KeySchema& key, const StatedTypes& stated);

// In lower case: "GSI1PK" has "gsi", "1" and "pk", and "ownerID" has "owner" and "id".
std::vector<std::string> WordsOf(std::string_view name);

// Whether a key's name says nothing of its content, as with PK, gsi1sk and rangeKey. Such a key is
// made to be overloaded: each entity type builds its own text for it.
bool IsOverloadedKeyName(std::string_view name);

// Such as status and orderType: it has a few values.
bool IsNamedLikeCategory(std::string_view name);

// Such as userId, email and tenant: each value names one thing.
bool IsNamedLikeIdentifier(std::string_view name);

// Such as createdAt and due_date.
bool IsNamedLikeTime(std::string_view name);

// Such as score and updatedAt: it changes in an item's life.
bool IsNamedLikeVariable(std::string_view name);

// The next three take a word of a key or a value, in any letter case.

// Such as ALL and GLOBAL: code writes it to put items under one key.
bool IsConstantWord(std::string_view word);

// Such as OPEN and SHIPPED.
bool IsStateWord(std::string_view word);

// Such as USER, ORDERS and METADATA: it is common in schemas, and so gives away no one's data.
bool IsSchemaWord(std::string_view word);

// Whether a value is one that code spells out for many items: ALL, "open", POST, or "post" in the
// table "posts".
bool LooksConstant(std::string_view value, std::string_view table);

// Whether the words are the same but for letter case and a plural's "s".
bool IsSameNoun(std::string_view a, std::string_view b);

}  // namespace dowser::dynamodb

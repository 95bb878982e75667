#include "suggest/dynamodb/table_definition.h"

#include <algorithm>

#include "suggest/dynamodb/naming.h"

namespace dowser::dynamodb {

const KeyAttribute* KeySchema::Find(std::string_view name) const {
  const auto found = std::ranges::find(attributes, name, &KeyAttribute::name);
  return found == attributes.end() ? nullptr : &*found;
}

bool KeySchema::IsOverloaded() const {
  return std::ranges::any_of(attributes, [](const KeyAttribute& attribute) {
    return attribute.type == 'S' && IsOverloadedKeyName(attribute.name);
  });
}

std::string_view ProjectionName(ProjectionType type) {
  if (type == ProjectionType::kAll) return "ALL";
  return type == ProjectionType::kInclude ? "INCLUDE" : "KEYS_ONLY";
}

const IndexDefinition* TableDefinition::FindIndex(std::string_view index_name) const {
  const auto found = std::ranges::find(indexes, index_name, &IndexDefinition::name);
  return found == indexes.end() ? nullptr : &*found;
}

bool TableDefinition::Projects(const IndexDefinition& index, std::string_view attribute) const {
  return index.projection == ProjectionType::kAll || key.Find(attribute) != nullptr ||
         index.key.Find(attribute) != nullptr ||
         std::ranges::find(index.included, attribute) != index.included.end();
}

bool TableDefinition::HasLocalIndex() const {
  return !std::ranges::all_of(indexes, &IndexDefinition::global);
}

}  // namespace dowser::dynamodb

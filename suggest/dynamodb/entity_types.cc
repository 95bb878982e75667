#include "suggest/dynamodb/entity_types.h"

#include <algorithm>

#include "suggest/dynamodb/key_template.h"
#include "suggest/dynamodb/naming.h"

namespace dowser::dynamodb {
namespace {

bool HasKey(const WriteShape& write, double WriteShape::Attribute::*side, const KeySchema& key) {
  return std::ranges::all_of(key.attributes, [&](const KeyAttribute& part) {
    const auto found = write.attributes.find(part.name);
    return found != write.attributes.end() && found->second.*side > 0;
  });
}

}  // namespace

bool HasBuiltKeys(const TableWorkload& table) {
  return table.definition.key.IsOverloaded() &&
         std::ranges::any_of(table.writes,
                             [](const WriteShape& write) { return !write.type.empty(); });
}

Names AsTypes(const std::string& type) { return type.empty() ? Names() : Names{type}; }

Names TypesIn(const TableWorkload& table, const IndexDefinition& index) {
  Names types;
  for (const WriteShape& write : table.writes) {
    if (!write.type.empty() && HasKey(write, &WriteShape::Attribute::after, index.key)) {
      types.insert(write.type);
    }
  }
  return types;
}

bool IsOptional(const TableDefinition& table, const IndexDefinition& index) {
  return std::ranges::any_of(index.key.attributes, [&](const KeyAttribute& part) {
    return IsOverloadedKeyName(part.name) && table.key.Find(part.name) == nullptr;
  });
}

Membership MembershipOf(const TableWorkload& table, const std::string& type, const KeySchema& key) {
  Membership membership;
  double writes = 0;
  for (const WriteShape& write : table.writes) {
    if (write.type != type || write.after == 0) continue;
    writes += write.count;
    if (HasKey(write, &WriteShape::Attribute::after, key)) {
      membership.share += write.count;
    } else if (HasKey(write, &WriteShape::Attribute::before, key)) {
      membership.leaves = true;
    }
  }
  membership.share = Ratio(membership.share, writes);
  return membership;
}

std::string TemplateOf(const TableWorkload& table, const std::string& type,
                       const std::string& attribute) {
  const auto found = table.templates.find({type, attribute});
  return found == table.templates.end() ? Placeholder(attribute) : found->second.text;
}

}  // namespace dowser::dynamodb

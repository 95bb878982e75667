#pragma once

// How the parts of DynamoDB's shapes stand in the log.

#include <string_view>
#include <vector>

#include "observe/record.h"
#include "suggest/dynamodb/access_pattern.h"
#include "suggest/dynamodb/table_definition.h"

namespace dowser::observe {

template <>
struct Layout<dynamodb::KeyAttribute> {
  static void Members(auto& member, auto& key) {
    member("name", key.name);
    member("type", key.type);
    member.Require(key.type == 'S' || key.type == 'N' || key.type == 'B');
  }
};

// Its members stand among those of its table or index.
template <>
struct Layout<dynamodb::KeySchema> {
  template <typename Member>
  static void Members(Member& member, auto& key) {
    std::vector<dynamodb::KeyAttribute> partition;
    std::vector<dynamodb::KeyAttribute> sort;
    if constexpr (!Member::kReads) {
      partition.assign(key.partition().begin(), key.partition().end());
      sort.assign(key.sort().begin(), key.sort().end());
    }
    member("partition_key", partition);
    member("sort_key", sort);
    member.Require(!partition.empty());
    if constexpr (Member::kReads) {
      key = {partition, partition.size()};
      key.attributes.insert(key.attributes.end(), sort.begin(), sort.end());
    }
  }
};

template <>
struct Layout<dynamodb::ProjectionType> {
  static constexpr auto kLast = dynamodb::ProjectionType::kKeysOnly;
  static std::string_view Spelling(dynamodb::ProjectionType type) { return ProjectionName(type); }
};

template <>
struct Layout<dynamodb::IndexDefinition> {
  static void Members(auto& member, auto& index) {
    member("name", index.name);
    member("global", index.global);
    Layout<dynamodb::KeySchema>::Members(member, index.key);
    member("projection", index.projection);
    member("included", index.included);
  }
};

template <>
struct Layout<dynamodb::AccessKind> {
  static constexpr auto kLast = dynamodb::AccessKind::kCheck;
  static std::string_view Spelling(dynamodb::AccessKind kind) { return AccessKindName(kind); }
};

template <>
struct Layout<dynamodb::AttributeUse> {
  static void Members(auto& member, auto& use) {
    member("attribute", use.attribute);
    member("op", use.op);
    member.Optional("nested", use.nested);
    member.Optional("optional", use.optional);
    member.Optional("relative", use.relative);
  }
};

template <>
struct Layout<dynamodb::AccessPattern> {
  static void Members(auto& member, auto& pattern) {
    member("table", pattern.table);
    member("operation", pattern.operation);
    member("kind", pattern.kind);
    member.Optional("index", pattern.index);
    member.Optional("key", pattern.key);
    member.Optional("filter", pattern.filter);
    member.Optional("update", pattern.update);
    member.Optional("projection", pattern.projection);
    member.Optional("consistent", pattern.consistent);
    member.Optional("descending", pattern.descending);
    member.Optional("limited", pattern.limited);
    member.Optional("count_only", pattern.count_only);
    member.Optional("fetches", pattern.fetches);
    member.Optional("names_withheld", pattern.names_withheld);
    member.Optional("types", pattern.types);
  }
};

}  // namespace dowser::observe

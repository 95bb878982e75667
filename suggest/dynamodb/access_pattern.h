#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace dowser::dynamodb {

enum class AccessKind { kGet, kQuery, kScan, kPut, kUpdate, kDelete, kCheck };

inline bool IsRead(AccessKind kind) { return kind < AccessKind::kPut; }

// "get", "query"...
inline std::string_view AccessKindName(AccessKind kind) {
  constexpr std::string_view kNames[] = {"get",    "query",  "scan", "put",
                                         "update", "delete", "check"};
  return kNames[static_cast<int>(kind)];
}

// What a request does with one top-level attribute. Names below the top level are often users'
// data, so they are not kept.
struct AttributeUse {
  std::string attribute;
  std::string op;         // As expressions spell it: "=", "begins_with", "size", "SET"...
  bool nested = false;    // It is about a part of the attribute.
  bool optional = false;  // It stands under OR or NOT, so an item can match without it.
  bool relative = false;  // It is compared with something other than a given value.

  auto operator<=>(const AttributeUse&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const AttributeUse& use) {
    return Hash::combine(std::move(hash), use.attribute, use.op);
  }
};

// The shape of a read or write: all of it but its values. The lists are sorted.
struct AccessPattern {
  std::string operation;  // The API's name for the request.
  AccessKind kind = AccessKind::kGet;
  std::string table;
  std::string index;
  std::vector<AttributeUse> key;
  std::vector<AttributeUse> filter;  // Or a write's condition.
  std::vector<AttributeUse> update;
  std::vector<std::string> projection;  // Empty if the request names no attributes.
  bool consistent = false;
  bool descending = false;
  bool limited = false;
  bool count_only = false;
  bool fetches = false;  // A local index did not hold all that was asked of it.
  bool names_withheld = false;
  std::vector<std::string> types;  // Of the items that it returned or wrote, where they have one.

  // Keeps only the names of key attributes.
  void WithholdNames() {
    filter.clear();
    update.clear();
    projection.clear();
    names_withheld = true;
  }

  // The request alone, whatever items it met.
  AccessPattern WithoutTypes() const {
    AccessPattern request = *this;
    request.types.clear();
    return request;
  }

  bool is_read() const { return IsRead(kind); }

  auto operator<=>(const AccessPattern&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const AccessPattern& pattern) {
    return Hash::combine(std::move(hash), pattern.kind, pattern.table, pattern.index, pattern.key,
                         pattern.filter, pattern.update, pattern.projection);
  }
};

}  // namespace dowser::dynamodb

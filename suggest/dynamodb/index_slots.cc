// An overloaded index has a slot for each entity type: the type may write its keys as it likes.

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "suggest/dynamodb/entity_types.h"
#include "suggest/dynamodb/naming.h"
#include "suggest/dynamodb/table_review.h"

namespace dowser::dynamodb {
namespace {

bool IsPlainOverloadedPair(const KeySchema& key) {
  return key.partition_count == 1 && key.attributes.size() <= 2 &&
         std::ranges::all_of(key.attributes, [](const KeyAttribute& part) {
           return part.type == 'S' && IsOverloadedKeyName(part.name);
         });
}

}  // namespace

bool TableReview::IsFreeSlot(const IndexDefinition& index, const Names& types) const {
  if (types.empty() || !index.global || !IsPlainOverloadedPair(index.key)) return false;
  const auto uses_key = [&](const WriteShape& write) {
    const auto has = [&](const KeyAttribute& part) { return write.attributes.contains(part.name); };
    return types.contains(write.type) && std::ranges::any_of(index.key.attributes, has);
  };
  // A Scan of the index would start to return the new type.
  const auto scans = [&](const auto& entry) {
    return entry.first.index == index.name && entry.first.kind == AccessKind::kScan;
  };
  const auto is_taken = [&](const std::string& type) {
    return taken_slots_.contains({index.name, type});
  };
  return std::ranges::none_of(workload.writes, uses_key) &&
         std::ranges::none_of(workload.patterns, scans) && std::ranges::none_of(types, is_taken);
}

// Named after the table's own GSI1, if it has one.
IndexDefinition TableReview::NextOverloadedIndex() const {
  IndexDefinition model{.name = "GSI1", .key = {{{"GSI1PK"}, {"GSI1SK"}}}};
  if (absl::ascii_islower(table.key.attributes[0].name[0])) {
    model = {.name = "gsi1", .key = {{{"gsi1pk"}, {"gsi1sk"}}}};
  }
  for (const IndexDefinition& index : table.indexes) {
    const auto is_first = [](const std::string& name) { return std::ranges::count(name, '1') > 0; };
    if (index.global && IsPlainOverloadedPair(index.key) && !index.key.sort().empty() &&
        is_first(index.name) &&
        std::ranges::all_of(index.key.attributes, is_first, &KeyAttribute::name)) {
      model = index;
    }
  }
  for (int number = 1;; ++number) {
    const auto numbered = [&](const std::string& name) {
      return absl::StrReplaceAll(name, {{"1", absl::StrCat(number)}});
    };
    IndexDefinition index{.name = numbered(model.name), .key = model.key};
    bool is_free = planned_.FindIndex(index.name) == nullptr;
    for (KeyAttribute& part : index.key.attributes) {
      part.name = numbered(part.name);
      is_free &= NewAttribute(part.name) == part.name;
    }
    if (is_free) return index;
  }
}

std::optional<IndexDefinition> TableReview::TakeSlot(const Names& types,
                                                     const std::optional<Names>& wanted,
                                                     bool needs_sort_key, Advice& advice) {
  IndexDefinition chosen = NextOverloadedIndex();
  Project(wanted, chosen);
  const auto entry_bytes = [&](IndexDefinition index) {
    index.key = table.key;
    return MeanEntryBytes(workload, {.index = std::move(index), .types = types});
  };
  // The slot must hold what is wanted, and not so much more that it would be a wide projection.
  const auto fits = [&](const IndexDefinition& index) {
    const auto holds = [&](const std::string& name) { return table.Projects(index, name); };
    return IsFreeSlot(index, types) && (!needs_sort_key || !index.key.sort().empty()) &&
           (wanted ? std::ranges::all_of(*wanted, holds)
                   : index.projection == ProjectionType::kAll) &&
           !IsMuchSmaller(entry_bytes(chosen), entry_bytes(index));
  };
  if (const auto slot = std::ranges::find_if(planned_.indexes, fits);
      slot != planned_.indexes.end()) {
    chosen = *slot;
    // Each fix stands alone, so it creates an index that another fix plans too.
    if (table.FindIndex(chosen.name) == nullptr) advice.change.create.push_back(chosen);
  } else if (!Create(chosen, advice)) {
    return std::nullopt;
  }
  for (const std::string& type : types) taken_slots_.emplace(chosen.name, type);
  return chosen;
}

}  // namespace dowser::dynamodb

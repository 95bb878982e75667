#include "observe/dynamodb/type_watch.h"

#include <algorithm>
#include <set>
#include <string>

#include "emulator/dynamodb/tables/rows.h"
#include "suggest/dynamodb/naming.h"

namespace dowser::observe {
namespace {

std::vector<std::string_view> ValuesIn(const std::vector<KeyPart>& parts) {
  std::vector<std::string_view> values;
  for (const KeyPart& part : parts) {
    if (!part.placeholder.empty()) values.push_back(part.value);
  }
  return values;
}

// In tests the first user and the first order may both be number 1, so that proves nothing.
bool HaveSameValues(const std::vector<KeyPart>& a, const std::vector<KeyPart>& b) {
  const std::vector<std::string_view> values = ValuesIn(a);
  const auto is_telling = [](std::string_view value) { return value.size() > 2; };
  return !values.empty() && values == ValuesIn(b) &&
         (TemplateOf(a) == TemplateOf(b) || std::ranges::any_of(values, is_telling));
}

}  // namespace

TypeWatch::TypeWatch(Tallies& tallies, const dynamodb::TableDefinition& table,
                     const TypeFinder& types, EntityName type)
    : tallies_(tallies), table_(table), types_(types), type_(type) {
  partitions_.emplace_back(tallies, table, nullptr, types, type);
  for (const dynamodb::IndexDefinition& index : table.indexes) {
    if (index.global) partitions_.emplace_back(tallies, table, &index, types, type);
  }
}

void TypeWatch::CountPartitions(const dynamodb::Access& access, const Origin& origin,
                                int64_t weight) {
  dice_.Add(++writes_);
  if (writes_ > kUnsampledWrites && weight == 1) {
    if (dice_.value() % kSampleInterval != 0) return;
    weight = kSampleInterval;
  }
  for (PartitionWatch& partition : partitions_) partition.Add(access, origin, weight);
}

void TypeWatch::StudyKeys(const dynamodb::Access& access, const Origin& origin) {
  if (access.after == nullptr) return;
  uint32_t membership = 0;
  for (const dynamodb::EntryChange& entry : access.entries) {
    membership = membership << 1 | (entry.bytes_after > 0 ? 1 : 0);
  }
  if (membership == last_complete_) return;
  int& studied = studied_[membership];
  if (studied == kStudiedItems) {
    last_complete_ = membership;
    return;
  }
  ++studied;

  std::set<dynamodb::KeyAttribute> attributes(table_.key.attributes.begin(),
                                              table_.key.attributes.end());
  for (size_t i = 0; i < access.entries.size(); ++i) {
    const std::vector<dynamodb::KeyAttribute>& key = table_.indexes[i].key.attributes;
    if (access.entries[i].bytes_after > 0) attributes.insert(key.begin(), key.end());
  }
  const KeyContext context = types_.ContextOf(dynamodb::ItemOf(access.after));
  const std::vector<KeyPart> partition = PartsOfKey(context, table_.key.attributes[0].name);
  for (const dynamodb::KeyAttribute& attribute : attributes) {
    if (!dynamodb::IsOverloadedKeyName(attribute.name)) continue;
    const std::vector<KeyPart> parts = PartsOfKey(context, attribute.name);
    auto& tally =
        tallies_.Track<KeyRecord>({table_.name, *type_, attribute.name, TemplateOf(parts)});
    ++tally.items;
    if (HaveSameValues(parts, partition)) ++tally.like_partition;
    tally.askers.Note(origin);
  }
}

}  // namespace dowser::observe

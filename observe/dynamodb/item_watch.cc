#include "observe/dynamodb/item_watch.h"

#include <algorithm>
#include <cstring>

#include "emulator/dynamodb/tables/rows.h"
#include "observe/dynamodb/records.h"
#include "suggest/dynamodb/index_limits.h"
#include "suggest/dynamodb/naming.h"
#include "suggest/dynamodb/workload.h"

namespace dowser::observe {
namespace {

using dynamodb::Attribute;
using dynamodb::ItemOf;
using dynamodb::SizeOfRow;
using dynamodb::Value;

// A row's key starts with the hash of its partition key.
uint32_t CollectionOf(const store::Record& row) {
  uint32_t hash = 0;
  std::memcpy(&hash, row.key().data(), sizeof hash);
  return hash;
}

// Long values are told apart by their length and their ends.
uint64_t HashOfValue(Value value) {
  constexpr size_t kEndBytes = 32;
  const std::string_view bytes = value.encoded();
  if (bytes.size() <= 2 * kEndBytes) return dynamodb::Fingerprint::Of(bytes);
  dynamodb::Fingerprint ends;
  ends.Add(bytes.substr(0, kEndBytes));
  ends.Add(bytes.substr(bytes.size() - kEndBytes));
  return ends.value();
}

int64_t EntryHalfUnits(const store::Record* row) {
  return HalfUnits(dynamodb::IndexWriteUnits({.bytes_after = SizeOfRow(row)}));
}

// Rounded up, and 3 for all that is too long for any key.
size_t Kilobytes(Value value) {
  return std::min<size_t>((value.payload().size() + 1023) / 1024, 3);
}

// All that decides whether a value can be a key.
uint64_t Traits(Value value) {
  if (!value) return 0;
  return Kilobytes(value) << 4 | static_cast<uint64_t>(value.type());
}

// A filter that asks for any other value calls for no sparse index.
bool CouldBeState(Value value) {
  constexpr size_t kLongestState = 32;
  return value.type() <= dynamodb::Type::kBool && value.payload().size() <= kLongestState;
}

int WriteClass(const store::Record* row) {
  return row == nullptr ? 0 : SizeClass(dynamodb::TableWriteUnits(SizeOfRow(row), false));
}

}  // namespace

int64_t ItemWatch::Written(const dynamodb::Access& access, const Origin& origin, EntityName type) {
  const auto growth = static_cast<int64_t>(SizeOfRow(access.after) - SizeOfRow(access.before));
  if (growth != 0) {
    const uint32_t collection = CollectionOf(access.after ? *access.after : *access.before);
    if (collection_bytes_.size() < kMaxCollections || collection_bytes_.contains(collection)) {
      collection_bytes_[collection] += growth;
    }
  }
  // Every 32nd write would fall in step with a loop, so the choice is pseudo-random.
  dice_.Add(++writes_);
  const bool sampling = writes_ > kUnsampledWrites;
  if (sampling && dice_.value() % kSampleInterval != 0) {
    NoteTypes(ItemOf(access.after));
    return 0;
  }
  const int64_t weight = sampling ? kSampleInterval : 1;
  ListChanges(access);
  CountShape(access, origin, type, weight);
  if (std::ranges::all_of(changes_, &AttributeChange::kept)) return weight;
  const int64_t before = EntryHalfUnits(access.before);
  const int64_t after = EntryHalfUnits(access.after);
  const int64_t larger = std::max(before, after);
  for (const AttributeChange& change : changes_) {
    if (std::ssize(change.attribute->values) >= dynamodb::kManyValues) continue;
    const Value value = change.after ? change.after : change.before;
    if (change.kept ? !CouldBeState(value) : value.type() > dynamodb::Type::kBool) continue;
    if (change.after) {
      CountValue(*change.attribute, change.after, change.kept ? larger : after, weight);
    }
    if (change.before && !change.kept) CountValue(*change.attribute, change.before, before, weight);
  }
  return weight;
}

void ItemWatch::NoteTypes(Value item) {
  if (!item) return;
  dynamodb::Fingerprint layout;
  for (const Attribute attribute : item.attributes()) {
    layout.Add(attribute.name());
    layout.Add(Traits(attribute.value));
  }
  if (layouts_.contains(layout.value())) return;
  if (layouts_.size() >= kMaxLayouts) layouts_.clear();
  layouts_.insert(layout.value());
  for (const Attribute attribute : item.attributes()) {
    const KnownAttribute* known = Find(attribute.name());
    if (known == nullptr) continue;
    const auto kilobytes = static_cast<int64_t>(Kilobytes(attribute.value));
    known->tally->types[std::string(TypeName(attribute.value.type()))] = 1;
    if (!IsOrdered(attribute.value.type())) continue;
    if (kilobytes == 0) known->tally->max_empty = 1;
    Raise(known->tally->max_kilobytes, kilobytes);
  }
}

void ItemWatch::Asked(std::string_view attribute, Value value, ValueCost cost) {
  const auto found = attributes_.find(dynamodb::Fingerprint::Of(attribute));
  if (found == attributes_.end()) return;
  const auto known = found->second.values.find(HashOfValue(value));
  if (known == found->second.values.end()) return;
  *cost.writes += known->second.writes;
  *cost.half_units += known->second.half_units;
  known->second = {.asked = cost};
}

int64_t ItemWatch::CollectionBytes(const store::Record& row) const {
  const auto found = collection_bytes_.find(CollectionOf(row));
  return found == collection_bytes_.end() ? 0 : std::max<int64_t>(found->second, 0);
}

ItemWatch::KnownAttribute* ItemWatch::Find(std::string_view name) {
  const auto found = attributes_.find(dynamodb::Fingerprint::Of(name));
  return found == attributes_.end() ? Track(name) : &found->second;
}

ItemWatch::KnownAttribute* ItemWatch::Track(std::string_view name) {
  if (attributes_.size() >= kMaxAttributes || name.size() > dynamodb::kKeyNameBytes ||
      tallies_.full()) {
    return nullptr;
  }
  KnownAttribute& known = attributes_[dynamodb::Fingerprint::Of(name)];
  known.name = name;
  known.tally = &tallies_.Track<AttributeRecord>({table_, known.name});
  return &known;
}

// Both items are in the order of their names.
void ItemWatch::ListChanges(const dynamodb::Access& access) {
  size_t count = 0;
  const auto add = [&](std::string_view name, Value before, Value after, bool kept) {
    if (count == changes_.size()) changes_.emplace_back();
    // Most writes have the same names as the one before.
    KnownAttribute* known = changes_[count].attribute;
    if (known == nullptr || known->name != name) known = Find(name);
    if (known != nullptr) changes_[count++] = {known, before, after, kept};
  };
  std::string_view old = access.before ? ItemOf(access.before).payload() : "";
  std::string_view now = access.after ? ItemOf(access.after).payload() : "";
  while (!now.empty()) {
    const Attribute attribute(now.data());
    const std::string_view bytes = attribute.encoded();
    if (old.starts_with(bytes)) {
      add(attribute.name(), attribute.value, attribute.value, /*kept=*/true);
      old.remove_prefix(bytes.size());
      now.remove_prefix(bytes.size());
      continue;
    }
    const int order =
        old.empty() ? 1 : dynamodb::CompareNames(Attribute(old.data()).name(), attribute.name());
    const Attribute first = order <= 0 ? Attribute(old.data()) : attribute;
    add(first.name(), order <= 0 ? first.value : Value(), order >= 0 ? attribute.value : Value(),
        /*kept=*/false);
    if (order <= 0) old.remove_prefix(first.encoded().size());
    if (order >= 0) now.remove_prefix(bytes.size());
  }
  for (const Attribute gone : dynamodb::Sequence<Attribute>(old))
    add(gone.name(), gone.value, Value(), /*kept=*/false);
  changes_.resize(count);
}

ItemWatch::WriteTally* ItemWatch::FindWriteTally(const dynamodb::Access& access, EntityName type) {
  dynamodb::Fingerprint shape;
  shape.Add(reinterpret_cast<uintptr_t>(type));
  shape.Add(static_cast<uint64_t>(WriteClass(access.before)) << 32 | WriteClass(access.after));
  for (const AttributeChange& change : changes_) {
    const int fate = (change.before ? 4 : 0) | (change.after ? 2 : 0) | (change.kept ? 1 : 0);
    shape.Add(reinterpret_cast<uintptr_t>(change.attribute) << 16 | Traits(change.after) << 8 |
              fate);
  }
  if (const auto found = write_shapes_.find(shape.value()); found != write_shapes_.end()) {
    return &found->second;
  }
  NoteTypes(ItemOf(access.after));
  if (write_shapes_.size() >= kMaxWriteShapes || shaped_attributes_ >= kMaxShapedAttributes ||
      tallies_.full()) {
    return nullptr;
  }
  shaped_attributes_ += changes_.size();

  WriteRecord::Shape logged{table_, WriteClass(access.before), WriteClass(access.after)};
  logged.type = *type;
  const auto list_for = [&](const AttributeChange& change) -> std::vector<std::string>& {
    if (change.before && change.after) return change.kept ? logged.kept : logged.changed;
    return change.after ? logged.added : logged.removed;
  };
  for (const AttributeChange& change : changes_) list_for(change).push_back(change.attribute->name);
  WriteTally made{&tallies_.Track<WriteRecord>(logged)};
  for (const AttributeChange& change : changes_) {
    made.attribute_bytes.push_back(&made.counts->attribute_bytes_before[change.attribute->name]);
    made.attribute_bytes.push_back(&made.counts->attribute_bytes_after[change.attribute->name]);
  }
  return &(write_shapes_[shape.value()] = std::move(made));
}

void ItemWatch::CountShape(const dynamodb::Access& access, const Origin& origin, EntityName type,
                           int64_t weight) {
  WriteTally* tally = FindWriteTally(access, type);
  if (tally == nullptr) {
    tallies_.Track<WriteRecord>({table_}).count += weight;
    return;
  }
  if (tally->noted_origins < kNotedOrigins) {
    ++tally->noted_origins;
    tally->counts->askers.Note(origin);
  }
  tally->counts->count += weight;
  tally->counts->bytes_before += weight * static_cast<int64_t>(SizeOfRow(access.before));
  tally->counts->bytes_after += weight * static_cast<int64_t>(SizeOfRow(access.after));
  auto counter = tally->attribute_bytes.begin();
  for (const AttributeChange& change : changes_) {
    const int64_t after = change.after ? change.attribute->BytesOf(change.after) : 0;
    if (change.before) {
      *counter[0] += weight * (change.kept ? after : change.attribute->BytesOf(change.before));
    }
    *counter[1] += weight * after;
    counter += 2;
  }
}

inline int64_t ItemWatch::KnownAttribute::BytesOf(Value value) {
  const size_t length = value.payload().size();
  if (value.type() == dynamodb::Type::kString) return static_cast<int64_t>(name.size() + length);
  const size_t label = length << 4 | static_cast<size_t>(value.type());
  auto& [known_label, size] = sizes[length % sizes.size()];
  if (known_label != label) size = SizeOf(value);
  known_label = label;
  return static_cast<int64_t>(name.size() + size);
}

void ItemWatch::CountValue(KnownAttribute& attribute, Value value, int64_t half_units,
                           int64_t weight) {
  const auto [entry, is_new] = attribute.values.try_emplace(HashOfValue(value));
  KnownValue& known = entry->second;
  if (is_new && value.Is(dynamodb::Type::kString) &&
      dynamodb::LooksConstant(value.payload(), table_)) {
    attribute.tally->max_constant = 1;
  }
  Raise(attribute.tally->max_distinct, std::ssize(attribute.values));
  const ValueCost cost =
      known.asked.writes ? known.asked : ValueCost{&known.writes, &known.half_units};
  *cost.writes += weight;
  *cost.half_units += weight * half_units;
}

}  // namespace dowser::observe

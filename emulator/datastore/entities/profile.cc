#include "emulator/datastore/entities/profile.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "emulator/datastore/entities/index_value.h"
#include "emulator/datastore/entities/keys.h"
#include "emulator/datastore/entities/rows.h"
#include "emulator/datastore/errors.h"
#include "emulator/datastore/limits.h"

namespace dowser::datastore {
namespace {

// Sizes follow https://cloud.google.com/datastore/docs/concepts/storage-size.
constexpr size_t kEntityOverhead = 32;

size_t ScalarBytes(const ValueView& value) {
  switch (value.type) {
    case ValueType::kNull:
    case ValueType::kBoolean:
      return 1;
    case ValueType::kString:
      return value.bytes.size() + 1;
    case ValueType::kBlob:
      return value.bytes.size();
    case ValueType::kGeoPoint:
      return 16;
    case ValueType::kKey:
      return KeyBytes(value.bytes);
    case ValueType::kVector: {
      size_t bytes = 0;
      ForEachElement(value, [&bytes](const ValueView&) { bytes += sizeof(double); });
      return bytes;
    }
    default:
      return 8;
  }
}

// No query can name a path this long, and a copy for each leaf would dwarf the entity.
std::string Abridged(std::string_view path) {
  constexpr size_t kKeptBytes = 100;
  return absl::StrFormat("%s...%x", path.substr(0, kKeptBytes),
                         std::hash<std::string_view>()(path));
}

}  // namespace

// A value takes at least 4 bytes. Production counts no value or key as more than 8 times its bytes.
bool IsFarBelowLimits(std::string_view entity) {
  return entity.size() <=
             std::min(limits::kIndexEntries * 4, uint64_t{limits::kEntityBytes / 16}) &&
         KeyOf(entity).size() <= limits::kKeyBytes / 8;
}

void EntityProfile::Read(const store::Record& row, bool id_allocated) {
  const std::string_view entity = EntityOf(row);
  const std::string_view key = KeyOf(entity);
  shape_.path_length = 0;
  ForEachPathElement(key, [&](const PathElementView& element) {
    ++shape_.path_length;
    shape_.kind = element.kind;
    shape_.key_style = element.name.empty() ? KeyStyle::kChosenId : KeyStyle::kName;
  });
  if (id_allocated) shape_.key_style = KeyStyle::kAllocatedId;
  shape_.ordered_key = row.key();
  shape_.key_bytes = KeyBytes(key);

  values_.clear();
  offsets_.clear();
  text_.clear();
  shape_.entity_bytes = shape_.key_bytes + AddProperties(entity, false) + kEntityOverhead;
  for (size_t i = 0; i < values_.size(); ++i) {
    if (values_[i].nested) values_[i].name = TextOf(offsets_[i].name);
    values_[i].ordered = TextOf(offsets_[i].ordered);
  }
  const auto in_order = [](const Value& a, const Value& b) { return Compare(a, b) < 0; };
  if (!std::is_sorted(values_.begin(), values_.end(), in_order)) {
    std::stable_sort(values_.begin(), values_.end(), in_order);
  }
  Summarise();
}

void EntityProfile::HandOverShape(KeptShape& kept) {
  std::swap(shape_, kept.shape);
  text_.swap(kept.text);
  // The next entity is likely to be much like this one.
  shape_.properties.reserve(kept.shape.properties.size());
  text_.reserve(kept.text.size());
}

absl::Status EntityProfile::CheckSize() const {
  if (shape_.key_bytes > limits::kKeyBytes) return errors::kKeyTooLarge(limits::kKeyBytes);
  return shape_.entity_bytes > limits::kEntityBytes ? errors::kEntityTooBig() : absl::OkStatus();
}

size_t EntityProfile::AddProperties(std::string_view entity, bool hidden) {
  size_t bytes = 0;
  const size_t prefix = name_.size();
  ForEachProperty(entity, [&](std::string_view name, std::string_view property_value) {
    bytes += name.size() + 1;
    name_.append(name);
    ForEachValue(property_value,
                 [&](const ValueView& value) { bytes += AddValue(name, value, hidden); });
    name_.resize(prefix);
  });
  return bytes;
}

size_t EntityProfile::AddValue(std::string_view name, const ValueView& value, bool hidden) {
  const bool nested = name.size() < name_.size();
  size_t bytes = 0;
  if (value.type == ValueType::kEntity) {
    const size_t outer = name_.size();
    name_.push_back('.');
    bytes = AddProperties(value.bytes, hidden || value.excluded) + kEntityOverhead;
    if (const std::optional<ValueView> key = KeyAsValue(value.bytes)) {
      name_.append(kKeyProperty);
      bytes += AddValue(kKeyProperty, *key, hidden || value.excluded);
    }
    name_.resize(outer);
  } else {
    bytes = ScalarBytes(value);
  }

  scratch_.clear();
  if (!hidden && IsIndexed(value)) AppendIndexValue(value, scratch_);
  // Most names are views of the row. A dotted one is copied, once for a run of values.
  Offsets offsets;
  if (nested) {
    const std::string abridged = name_.size() > limits::kNameBytes ? Abridged(name_) : "";
    const std::string_view dotted = abridged.empty() ? name_ : abridged;
    const bool repeated = !offsets_.empty() && TextOf(offsets_.back().name) == dotted;
    offsets.name = repeated ? offsets_.back().name : Keep(dotted);
  }
  offsets.ordered = Keep(scratch_);
  offsets_.push_back(offsets);
  values_.push_back({.name = name,
                     .type = value.type,
                     .nested = nested,
                     .excluded = hidden || value.excluded,
                     .bytes = bytes});
  return bytes;
}

EntityProfile::Span EntityProfile::Keep(std::string_view text) {
  text_.insert(text_.end(), text.begin(), text.end());
  return {text_.size() - text.size(), text.size()};
}

void EntityProfile::Summarise() {
  shape_.properties.clear();
  indexed_values_ = 0;
  std::string_view previous;
  for (const Value& value : values_) {
    if (shape_.properties.empty() || shape_.properties.back().name != value.name) {
      shape_.properties.push_back({.name = value.name, .nested = value.nested});
      previous = {};
    }
    PropertyShape& property = shape_.properties.back();
    if (value.excluded) {
      property.excluded_types |= TypeBit(value.type);
    } else {
      property.indexed_types |= TypeBit(value.type);
    }
    if (value.ordered == previous) continue;
    if (property.indexed_values++ == 0) property.least_value = value.ordered;
    property.indexed_bytes += value.bytes;
    ++indexed_values_;
    previous = value.ordered;
  }
}

}  // namespace dowser::datastore

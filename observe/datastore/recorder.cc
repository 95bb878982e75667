#include "observe/datastore/recorder.h"

#include <bit>
#include <ctime>

#include "base/views.h"
#include "observe/datastore/records.h"
#include "suggest/datastore/json_forms.h"

namespace dowser::observe {

using datastore::ArrayLengths;
using datastore::PropertyShape;

QueryTally::QueryTally(Tally& tally)
    : tally_(tally),
      count_(tally.Counter("count")),
      refused_(tally.Counter("refused")),
      last_seen_(tally.Counter("last_seen")),
      max_offset_(tally.Counter("max_offset")),
      entries_read_(tally.Counter("entries_read")),
      results_(tally.Counter("results")) {}

void QueryTally::Asked(bool refused) {
  ++count_;
  if (refused) ++refused_;
  last_seen_ = std::time(nullptr);
}

void QueryTally::Answered(const datastore::QueryUsage& usage) {
  Raise(max_offset_, usage.offset);
  entries_read_ += usage.entries_read;
  results_ += usage.results;
}

void DatastoreRecorder::TrendTally::See(std::string_view value) {
  if (value.empty()) return;
  if (!last_.empty() && value != last_) ++(value > last_ ? rises_ : falls_);
  last_ = value;
}

DatastoreRecorder::Property::Property(Tally& record)
    : tally(record),
      indexed(record.Counter("indexed")),
      excluded(record.Counter("excluded")),
      values(record.Counter("values")),
      trend(record.Counter("rises"), record.Counter("falls")) {}

DatastoreRecorder::Kind::Kind(std::string_view kind, Tally& tally)
    : name(kind),
      writes(tally.Counter("writes")),
      max_path_length(tally.Counter("max_path_length")),
      key_trend(tally.Counter("rises"), tally.Counter("falls")) {}

QueryTally DatastoreRecorder::TrackQuery(const datastore::QueryShape& shape) {
  for (const std::string& name : QueriedProperties(shape)) AllowName(shape.kind, name);
  return QueryTally(tallies_.Track(kQueryRecord, ToJson(shape)));
}

void DatastoreRecorder::RecordWrite(const datastore::WriteShape& entity) {
  Kind* kind = FindKind(entity.kind);
  if (kind == nullptr) return;
  ++kind->writes;
  Raise(kind->max_path_length, entity.path_length);
  Raise(kind->path_length, entity.path_length);
  if (entity.key_style != datastore::KeyStyle::kAllocatedId)
    kind->key_trend.See(entity.ordered_key);

  arrays_.clear();
  for (const PropertyShape& shape : entity.properties) {
    Property* property = FindProperty(*kind, shape);
    if (property == nullptr) continue;
    if (shape.excluded_types != 0) ++property->excluded;
    if (shape.indexed_values == 0) continue;
    ++property->indexed;
    property->values += shape.indexed_values;
    property->trend.See(shape.least_value);
    for (unsigned bits = shape.indexed_types; bits != 0; bits &= bits - 1) {
      const int type = std::countr_zero(bits);
      int64_t*& counter = property->types[type];
      if (counter == nullptr) counter = &property->tally.Counter(TypeCounter(type));
      ++*counter;
    }
    if (shape.indexed_values > 1) arrays_.push_back(&shape);
  }
  if (!arrays_.empty()) RecordArrays(*kind);
}

void DatastoreRecorder::AllowNames(const datastore::Index& index) {
  for (const datastore::IndexColumn& column : index.columns) AllowName(index.kind, column.property);
}

datastore::EntitySizes DatastoreRecorder::SizesOf(std::string_view kind) const {
  const auto found = kinds_.find(Absl(kind));
  if (found == kinds_.end()) return {};
  datastore::EntitySizes sizes{found->second.path_length};
  for (const auto& [names, lengths] : found->second.array_sets) sizes.arrays.push_back(lengths);
  return sizes;
}

DatastoreRecorder::Kind* DatastoreRecorder::FindKind(std::string_view name) {
  if (const auto found = kinds_.find(Absl(name)); found != kinds_.end()) return &found->second;
  if (kinds_.size() >= kMaxKinds) return nullptr;
  Tally& tally = tallies_.Track(kKindRecord, JsonText::Object({{"kind", name}}));
  return &kinds_.try_emplace(std::string(name), name, tally).first->second;
}

DatastoreRecorder::Property& DatastoreRecorder::AddProperty(Kind& kind, std::string_view name) {
  Tally& tally =
      tallies_.Track(kPropertyRecord, JsonText::Object({{"kind", kind.name}, {"name", name}}));
  return kind.properties.try_emplace(std::string(name), tally).first->second;
}

DatastoreRecorder::Property* DatastoreRecorder::FindProperty(Kind& kind,
                                                             const PropertyShape& shape) {
  const auto found = kind.properties.find(Absl(shape.name));
  if (found != kind.properties.end()) return &found->second;
  size_t& names = shape.nested ? kind.nested_names : kind.names;
  if (names >= (shape.nested ? kMaxNestedNames : kMaxNames) || tallies_.full()) return nullptr;
  ++names;
  Property& property = AddProperty(kind, shape.name);
  property.withheld = shape.nested;
  property.tally.set_withheld(shape.nested);
  return &property;
}

void DatastoreRecorder::AllowName(std::string_view kind_name, std::string_view name) {
  Kind* kind = FindKind(kind_name);
  if (kind == nullptr || tallies_.full()) return;
  const auto found = kind->properties.find(Absl(name));
  Property& property = found == kind->properties.end() ? AddProperty(*kind, name) : found->second;
  if (!std::exchange(property.withheld, false)) return;
  property.tally.set_withheld(false);
  for (const auto& [names, lengths] : kind->array_sets) {
    if (lengths.contains(name)) LogArrays(*kind, lengths);
  }
}

void DatastoreRecorder::RecordArrays(Kind& kind) {
  array_names_.clear();
  for (const PropertyShape* array : arrays_) array_names_.append(array->name).push_back('\0');
  // Past the cap, all further sets count as one, which can only overstate what indexes cost.
  if (kind.array_sets.size() >= kMaxArraySets && !kind.array_sets.contains(array_names_)) {
    array_names_.clear();
  }
  ArrayLengths& lengths = kind.array_sets[array_names_];
  bool grew = false;
  for (const PropertyShape* array : arrays_) {
    const auto found = lengths.find(array->name);
    if (found != lengths.end() && std::cmp_less_equal(array->indexed_values, found->second))
      continue;
    lengths[std::string(array->name)] = array->indexed_values;
    grew = true;
  }
  if (grew) LogArrays(kind, lengths);
}

void DatastoreRecorder::LogArrays(const Kind& kind, const ArrayLengths& lengths) {
  std::vector<std::string_view> names;
  for (const auto& [name, length] : lengths) {
    if (!kind.properties.at(name).withheld) names.push_back(name);
  }
  if (names.empty()) return;
  Tally& tally = tallies_.Track(
      kArraysRecord, JsonText::Object({{"kind", kind.name}, {"names", JsonText::Array(names)}}));
  for (size_t at = 0; at < names.size(); ++at) {
    Raise(tally.Counter(LengthCounter(at)), lengths.find(names[at])->second);
  }
}

}  // namespace dowser::observe

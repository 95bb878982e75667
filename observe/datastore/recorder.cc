#include "observe/datastore/recorder.h"

#include <bit>
#include <ctime>

#include "base/views.h"

namespace dowser::observe {
namespace {

using datastore::ArrayLengths;
using datastore::PropertyShape;

void CountTrend(std::string_view value, std::string& last, datastore::Trend& trend) {
  if (value.empty()) return;
  if (!last.empty() && value > last) ++trend.rises;
  if (!last.empty() && value < last) ++trend.falls;
  last = value;
}

}  // namespace

void DatastoreRecorder::QueryAsked(const datastore::QueryShape& shape,
                                   const datastore::QueryUsage& usage, const Origin& origin) {
  const auto known = queries_.find(shape);
  const bool is_new = known == queries_.end();
  Tally<QueryRecord>& tally = is_new ? tallies_.Track<QueryRecord>(shape) : *known->second;
  ++tally.count;
  if (usage.refused) ++tally.refused;
  if (!usage.database.empty()) ++tally.named_databases[std::string(usage.database)];
  tally.entries_read += usage.entries_read;
  tally.results += usage.results;
  tally.billed_reads += usage.billed_reads;
  if (!IsInTestFile(origin)) Raise(tally.max_offset, usage.offset);
  tally.askers.Note(origin);
  tally.last_seen = std::time(nullptr);
  if (!is_new || tallies_.full()) return;
  queries_.emplace(shape, &tally);
  for (const std::string& name : QueriedProperties(shape)) AllowName(shape.kind, name);
  tallies_.Publish<QueryRecord>(shape);
}

void DatastoreRecorder::EntityWritten(const datastore::WriteShape& entity, const Origin& origin) {
  Kind* kind = FindKind(entity.kind);
  if (kind == nullptr) return;
  ++kind->tally.writes;
  Raise(kind->tally.max_path_length, entity.path_length);
  Raise(kind->path_length, entity.path_length);
  // A test's own entities show how large the app's are, but the app is not to blame for their
  // order.
  const bool is_apps = !IsInTestFile(origin);
  if (is_apps && !origin.empty()) kind->tally.writers.Note(origin);
  if (is_apps && entity.key_style != datastore::KeyStyle::kAllocatedId)
    CountTrend(entity.ordered_key, kind->last_key, kind->tally.key_trend);

  arrays_.clear();
  for (const PropertyShape& shape : entity.properties) {
    Property* property = FindProperty(*kind, shape);
    if (property == nullptr) continue;
    Tally<PropertyRecord>& tally = property->tally;
    if (shape.excluded_types != 0) ++tally.excluded;
    if (shape.indexed_values == 0) continue;
    ++tally.indexed;
    tally.values += shape.indexed_values;
    if (is_apps) CountTrend(shape.least_value, property->last_value, tally.trend);
    for (unsigned bits = shape.indexed_types; bits != 0; bits &= bits - 1) {
      ++tally.types[std::countr_zero(bits)];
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
  const std::string own(name);
  return &kinds_.emplace(own, Kind{own, tallies_.Track<KindRecord>(own)}).first->second;
}

DatastoreRecorder::Property& DatastoreRecorder::AddProperty(Kind& kind, std::string_view name) {
  Tally<PropertyRecord>& tally = tallies_.Track<PropertyRecord>({kind.name, std::string(name)});
  return kind.properties.emplace(name, Property{tally}).first->second;
}

DatastoreRecorder::Property* DatastoreRecorder::FindProperty(Kind& kind,
                                                             const PropertyShape& shape) {
  const auto found = kind.properties.find(Absl(shape.name));
  if (found != kind.properties.end()) return &found->second;
  size_t& names = shape.nested ? kind.nested_names : kind.names;
  if (names >= (shape.nested ? kMaxNestedNames : kMaxNames) || tallies_.full()) return nullptr;
  ++names;
  Property& property = AddProperty(kind, shape.name);
  property.tally.withheld = shape.nested;
  return &property;
}

void DatastoreRecorder::AllowName(std::string_view kind_name, std::string_view name) {
  Kind* kind = FindKind(kind_name);
  if (kind == nullptr || tallies_.full()) return;
  const auto found = kind->properties.find(Absl(name));
  Property& property = found == kind->properties.end() ? AddProperty(*kind, name) : found->second;
  if (!property.tally.withheld) return;
  property.tally.withheld = false;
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
  std::vector<std::string> names;
  for (const auto& [name, length] : lengths) {
    if (!kind.properties.at(name).tally.withheld) names.push_back(name);
  }
  if (names.empty()) return;
  Tally<ArraysRecord>& tally = tallies_.Track<ArraysRecord>({kind.name, names});
  for (size_t at = 0; at < names.size(); ++at) {
    Raise(tally.max_lengths[std::to_string(at)], lengths.find(names[at])->second);
  }
}

}  // namespace dowser::observe

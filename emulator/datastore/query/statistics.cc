#include "emulator/datastore/query/statistics.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "base/views.h"
#include "emulator/datastore/index_id.h"
#include "emulator/datastore/query/kind_summary.h"
#include "emulator/datastore/timestamps.h"

namespace dowser::datastore {
namespace {

// What a statistic is broken down by. An entity's name joins these in this order.
enum Dimension { kByType, kByName, kByKind, kByNamespace, kDimensions };
constexpr std::array<const char*, kDimensions> kDimensionProperties = {
    "property_type", "property_name", "kind_name", "subject_namespace"};

struct Statistic {
  std::string_view name;  // Between "__Stat_" or "__Stat_Ns_" and "__".
  std::array<bool, kDimensions> by{};
  std::optional<bool> roots;  // Set if only root entities count, or only the others.

  bool has_composites() const { return !by[kByType] && !by[kByName] && !roots; }
};

// It has an entity for each index, not for each subject.
constexpr std::string_view kCompositeStatistic = "Kind_CompositeIndex";

constexpr Statistic kStatistics[] = {
    {"Total"},
    {"Namespace", {false, false, false, true}},
    {"Kind", {false, false, true}},
    {kCompositeStatistic, {false, false, true}},
    {"Kind_IsRootEntity", {false, false, true}, true},
    {"Kind_NotRootEntity", {false, false, true}, false},
    {"PropertyType", {true}},
    {"PropertyType_Kind", {true, false, true}},
    {"PropertyName_Kind", {false, true, true}},
    {"PropertyType_PropertyName_Kind", {true, true, true}},
};

using Subject = std::array<std::string, kDimensions>;

std::string_view TypeName(ValueType type, bool excluded) {
  constexpr std::array<std::string_view, 11> kNames = {
      "NULL",  "Integer", "Date/Time", "Boolean",        "String", "ShortBlob",
      "Float", "GeoPt",   "Key",       "EmbeddedEntity", "Vector"};
  if (excluded && type == ValueType::kString) return "Text";
  if (excluded && type == ValueType::kBlob) return "Blob";
  return kNames[static_cast<size_t>(type)];
}

void AddLine(const Statistic& statistic, const SummaryLine& line, Subject& subject,
             std::map<Subject, Figures>& all) {
  const bool of_values = statistic.by[kByType] || statistic.by[kByName];
  if (of_values != line.type.has_value() || statistic.roots.value_or(line.roots) != line.roots)
    return;
  if (statistic.by[kByType]) subject[kByType] = TypeName(*line.type, line.excluded);
  if (statistic.by[kByName]) subject[kByName] = line.property;
  Figures& figures = all[subject];
  figures.count += line.figures.count;
  figures.entity_bytes += line.figures.entity_bytes;
  figures.index_count += line.figures.index_count;
  figures.index_bytes += line.figures.index_bytes;
}

api::Entity ToEntity(std::string_view kind, const Statistic& statistic, const Subject& subject,
                     const Figures& figures, int64_t now) {
  api::Entity entity;
  auto& properties = *entity.mutable_properties();
  std::vector<std::string> name;
  for (size_t i = 0; i < kDimensions; ++i) {
    if (!statistic.by[i]) continue;
    name.push_back(subject[i]);
    properties[kDimensionProperties[i]].set_string_value(subject[i]);
  }
  AddPathElement(kind, name.empty() ? "total_entity_usage" : absl::StrJoin(name, "_"), entity);
  properties["count"].set_integer_value(figures.count);
  properties["bytes"].set_integer_value(figures.entity_bytes + figures.index_bytes);
  properties["entity_bytes"].set_integer_value(figures.entity_bytes);
  properties["builtin_index_count"].set_integer_value(figures.index_count);
  properties["builtin_index_bytes"].set_integer_value(figures.index_bytes);
  *properties["timestamp"].mutable_timestamp_value() = ToTimestamp(now);
  return entity;
}

using CompositeFigures = std::map<Index, IndexEntries>;

// Adds what the table holds of each declared index. False while that is not known.
bool AddComposites(const KindSource& source, std::string_view kind, const DescriptionTable& out,
                   CompositeFigures& all) {
  bool ready = true;
  for (const Index& index : std::set(out.indexes().begin(), out.indexes().end())) {
    if (index.kind != kind) continue;
    const std::optional<IndexEntries> entries = SumOfEntries(source, index);
    ready &= entries.has_value();
    all[index].count += entries.value_or(IndexEntries()).count;
    all[index].bytes += entries.value_or(IndexEntries()).bytes;
  }
  return ready;
}

void AddCompositeTotals(const CompositeFigures& composites, api::Entity& entity) {
  int64_t count = 0;
  int64_t bytes = 0;
  for (const auto& [index, entries] : composites) {
    count += static_cast<int64_t>(entries.count);
    bytes += static_cast<int64_t>(entries.bytes);
  }
  auto& properties = *entity.mutable_properties();
  properties["composite_index_count"].set_integer_value(count);
  properties["composite_index_bytes"].set_integer_value(bytes);
  properties["bytes"].set_integer_value(properties["bytes"].integer_value() + bytes);
}

api::Entity CompositeEntity(std::string_view kind, const Index& index, const IndexEntries& entries,
                            const DescriptionTable& out) {
  api::Entity entity;
  AddPathElement(kind, index.kind + "_" + IdOf(index), entity);
  auto& properties = *entity.mutable_properties();
  properties["alphanumeric_id"].set_string_value(IdOf(index));
  properties["kind_name"].set_string_value(index.kind);
  properties["count"].set_integer_value(static_cast<int64_t>(entries.count));
  properties["bytes"].set_integer_value(static_cast<int64_t>(entries.bytes));
  *properties["timestamp"].mutable_timestamp_value() = ToTimestamp(out.now());
  *properties["stat_tracked_since_time"].mutable_timestamp_value() =
      ToTimestamp(out.uses().tracked_since);
  api::Value& last_use = properties["last_known_usage_timestamp"];
  last_use.set_null_value({});
  if (const auto used = out.uses().last.find(index); used != out.uses().last.end())
    *last_use.mutable_timestamp_value() = ToTimestamp(used->second);
  return entity;
}

}  // namespace

bool DescribeStatistics(std::string_view kind, const DataSource& data, DescriptionTable& out) {
  absl::string_view name = Absl(kind.substr(0, kind.size() - 2));
  if (!absl::ConsumePrefix(&name, "__Stat_")) return true;
  // Those of the whole database live in the default namespace.
  const bool one_namespace = absl::ConsumePrefix(&name, "Ns_");
  const auto* statistic =
      std::find_if(std::begin(kStatistics), std::end(kStatistics),
                   [name](const Statistic& known) { return known.name == View(name); });
  if (statistic == std::end(kStatistics) || (!one_namespace && !out.space().empty())) return true;

  std::map<Subject, Figures> all;
  std::map<Subject, CompositeFigures> composites;
  bool ready = true;
  data.seen.tables().ForEach([&](const store::Table& table) {
    const TableNameParts parts = SplitTableName(table.key());
    if (parts.kind.empty() || parts.database != out.scope().database) return;
    if (one_namespace && parts.space != out.space()) return;
    Subject subject;
    if (statistic->by[kByKind]) subject[kByKind] = parts.kind;
    if (statistic->by[kByNamespace]) subject[kByNamespace] = parts.space;
    if (statistic->has_composites())
      ready &= AddComposites(data.Of(table), parts.kind, out, composites[subject]);
    ready &= ForEachSummaryLine(
        data.Of(table), [&](const SummaryLine& line) { AddLine(*statistic, line, subject, all); });
  });
  for (const auto& [subject, figures] : all) {
    if (statistic->name == kCompositeStatistic) {
      for (const auto& [index, entries] : composites[subject]) {
        api::Entity entity = CompositeEntity(kind, index, entries, out);
        out.Add(entity);
      }
      continue;
    }
    api::Entity entity = ToEntity(kind, *statistic, subject, figures, out.now());
    if (statistic->has_composites()) AddCompositeTotals(composites[subject], entity);
    out.Add(entity);
  }
  return ready;
}

}  // namespace dowser::datastore

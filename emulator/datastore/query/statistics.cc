#include "emulator/datastore/query/statistics.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "base/views.h"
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
};

constexpr Statistic kStatistics[] = {
    {"Total"},
    {"Namespace", {false, false, false, true}},
    {"Kind", {false, false, true}},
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
  bool ready = true;
  data.seen.tables().ForEach([&](const store::Table& table) {
    const TableNameParts parts = SplitTableName(table.key());
    if (parts.kind.empty() || parts.database != out.scope().database) return;
    if (one_namespace && parts.space != out.space()) return;
    Subject subject;
    if (statistic->by[kByKind]) subject[kByKind] = parts.kind;
    if (statistic->by[kByNamespace]) subject[kByNamespace] = parts.space;
    ready &= ForEachSummaryLine(
        data.Of(table), [&](const SummaryLine& line) { AddLine(*statistic, line, subject, all); });
  });
  for (const auto& [subject, figures] : all) {
    out.Add(ToEntity(kind, *statistic, subject, figures, out.now()));
  }
  return ready;
}

}  // namespace dowser::datastore

#include "emulator/datastore/query/statistics.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "emulator/datastore/entities/profile.h"
#include "emulator/datastore/timestamps.h"
#include "suggest/views.h"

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

constexpr size_t kBuiltInEntryOverhead = 32;

struct Figures {
  int64_t count = 0;
  int64_t entity_bytes = 0;
  int64_t index_count = 0;
  int64_t index_bytes = 0;
};

using Subject = std::array<std::string, kDimensions>;

std::string_view TypeName(const EntityProfile::Value& value) {
  constexpr std::array<std::string_view, 11> kNames = {
      "NULL",  "Integer", "Date/Time", "Boolean",        "String", "ShortBlob",
      "Float", "GeoPt",   "Key",       "EmbeddedEntity", "Vector"};
  if (value.excluded && value.type == ValueType::kString) return "Text";
  if (value.excluded && value.type == ValueType::kBlob) return "Blob";
  return kNames[static_cast<size_t>(value.type)];
}

// Each indexed value has an ascending and a descending entry.
void AddBuiltInEntries(const WriteShape& entity, const EntityProfile::Value& value,
                       Figures& figures) {
  if (value.ordered.empty()) return;
  figures.index_count += 2;
  figures.index_bytes += 2 * (entity.key_bytes + entity.kind.size() + 1 + value.name.size() + 1 +
                              value.bytes + kBuiltInEntryOverhead);
}

void AddEntity(const Statistic& statistic, const EntityProfile& profile, Subject& subject,
               std::map<Subject, Figures>& all) {
  const WriteShape& entity = profile.shape();
  if (statistic.roots && *statistic.roots != (entity.path_length == 1)) return;
  if (!statistic.by[kByType] && !statistic.by[kByName]) {
    Figures& figures = all[subject];
    ++figures.count;
    figures.entity_bytes += entity.entity_bytes;
    for (const auto& value : profile.values()) AddBuiltInEntries(entity, value, figures);
    return;
  }
  for (const EntityProfile::Value& value : profile.values()) {
    if (statistic.by[kByType]) subject[kByType] = TypeName(value);
    if (statistic.by[kByName]) subject[kByName] = value.name;
    Figures& figures = all[subject];
    ++figures.count;
    figures.entity_bytes += value.name.size() + 1 + value.bytes;
    AddBuiltInEntries(entity, value, figures);
  }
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

void DescribeStatistics(std::string_view kind, const store::Database& data, DescriptionTable& out) {
  absl::string_view name = Absl(kind.substr(0, kind.size() - 2));
  if (!absl::ConsumePrefix(&name, "__Stat_")) return;
  // Those of the whole database live in the default namespace.
  const bool one_namespace = absl::ConsumePrefix(&name, "Ns_");
  const auto* statistic =
      std::find_if(std::begin(kStatistics), std::end(kStatistics),
                   [name](const Statistic& known) { return known.name == View(name); });
  if (statistic == std::end(kStatistics) || (!one_namespace && !out.space().empty())) return;

  std::map<Subject, Figures> all;
  EntityProfile profile;
  data.tables().ForEach([&](const store::Table& table) {
    const TableNameParts parts = SplitTableName(table.key());
    if (parts.kind.empty() || parts.database != out.scope().database) return;
    if (one_namespace && parts.space != out.space()) return;
    Subject subject;
    if (statistic->by[kByKind]) subject[kByKind] = parts.kind;
    if (statistic->by[kByNamespace]) subject[kByNamespace] = parts.space;
    table.rows().ForEach([&](const store::Record& row) {
      profile.Read(row);
      AddEntity(*statistic, profile, subject, all);
    });
  });
  for (const auto& [subject, figures] : all) {
    out.Add(ToEntity(kind, *statistic, subject, figures, out.now()));
  }
}

}  // namespace dowser::datastore

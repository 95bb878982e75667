#include "emulator/datastore/query/metadata.h"

#include <map>
#include <string>

#include "emulator/datastore/entities/encoding.h"
#include "emulator/datastore/entities/index_value.h"
#include "emulator/datastore/entities/rows.h"
#include "emulator/datastore/query/kind_summary.h"
#include "emulator/datastore/query/statistics.h"

namespace dowser::datastore {
namespace {

constexpr std::string_view kNamespaceKind = "__namespace__";
constexpr std::string_view kKindKind = "__kind__";
constexpr std::string_view kPropertyKind = "__property__";

// How an index holds each type, in the order of values.
constexpr std::pair<std::string_view, ValueTypes> kRepresentations[] = {
    {"NULL", TypeBit(ValueType::kNull)},
    {"INT64", TypeBit(ValueType::kInteger) | TypeBit(ValueType::kTimestamp)},
    {"BOOLEAN", TypeBit(ValueType::kBoolean)},
    {"STRING", TypeBit(ValueType::kString) | TypeBit(ValueType::kBlob)},
    {"DOUBLE", TypeBit(ValueType::kDouble)},
    {"POINT", TypeBit(ValueType::kGeoPoint)},
    {"USER", TypeBit(ValueType::kEntity)},
    {"REFERENCE", TypeBit(ValueType::kKey)},
};

// Keeps the memory of the entity's former path.
void SetPath(std::string_view kind, std::string_view name, api::Entity& entity) {
  entity.mutable_key()->clear_path();
  AddPathElement(kind, name, entity);
}

bool DescribeProperties(const KindSource& kind, const api::Entity& parent, DescriptionTable& out) {
  std::map<std::string_view, ValueTypes> types;
  const bool ready = ForEachSummaryLine(kind, [&](const SummaryLine& line) {
    if (line.type && line.figures.index_count > 0) types[line.property] |= TypeBit(*line.type);
  });
  api::Entity entity = parent;
  api::ArrayValue& list =
      *(*entity.mutable_properties())["property_representation"].mutable_array_value();
  for (const auto& [name, seen] : types) {
    AddPathElement(kPropertyKind, name, entity);
    list.clear_values();
    for (const auto& [representation, bits] : kRepresentations) {
      if ((seen & bits) != 0) list.add_values()->set_string_value(std::string(representation));
    }
    out.Add(entity);
    entity.mutable_key()->mutable_path()->RemoveLast();
  }
  return ready;
}

}  // namespace

bool IsMetadataKind(std::string_view kind) {
  return kind == kNamespaceKind || kind == kKindKind || kind == kPropertyKind;
}

void DescriptionTable::Add(api::Entity& entity) {
  entity.mutable_key()->mutable_partition_id()->set_namespace_id(std::string(space_));
  // Only a name too long for a value can fail, and then it cannot be described.
  if (!EncodeEntity(ToGiven(entity), scope_, encoded_).ok()) return;
  const Location location = Locate(entity.key(), scope_);
  database_.Apply({location.table, nullptr, MakeRow(location.row_key, encoded_, {now_, now_})});
}

void AddPathElement(std::string_view kind, std::string_view name, api::Entity& entity) {
  api::Key::PathElement& element = *entity.mutable_key()->add_path();
  element.set_kind(std::string(kind));
  if (name.empty()) {
    element.set_id(1);
  } else {
    element.set_name(std::string(name));
  }
}

bool DescribeData(std::string_view kind, std::string_view ancestor, const DataSource& data,
                  DescriptionTable& out) {
  if (!IsMetadataKind(kind)) return DescribeStatistics(kind, data, out);
  bool ready = true;
  api::Entity described;
  data.seen.tables().ForEach([&](const store::Table& table) {
    const TableNameParts name = SplitTableName(table.key());
    if (name.kind.empty() || name.database != out.scope().database) return;
    if (kind == kNamespaceKind) {
      SetPath(kNamespaceKind, name.space, described);
      return out.Add(described);
    }
    if (name.space != out.space()) return;
    SetPath(kKindKind, name.kind, described);
    if (kind == kKindKind) return out.Add(described);
    const std::string row_key = Locate(described.key(), out.scope()).row_key;
    if (ancestor.empty() || ancestor.starts_with(DescendantPrefix(row_key))) {
      ready &= DescribeProperties(data.Of(table), described, out);
    }
  });
  return ready;
}

}  // namespace dowser::datastore

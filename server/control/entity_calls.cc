#include <map>
#include <set>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "base/views.h"
#include "emulator/datastore/entities/index_value.h"
#include "emulator/datastore/entities/keys.h"
#include "emulator/datastore/entities/profile.h"
#include "emulator/datastore/entities/rows.h"
#include "emulator/datastore/json/json_mapping.h"
#include "emulator/datastore/limits.h"
#include "emulator/datastore/projects.h"
#include "server/control/calls.h"
#include "suggest/datastore/index_entries.h"
#include "suggest/datastore/json_forms.h"

namespace dowser::server::calls {
namespace {

using datastore::ValueType;

constexpr size_t kColumnValuesShown = 200;

std::string IndexedValueText(const datastore::ValueView& value) {
  switch (value.type) {
    case ValueType::kInteger:
      return std::to_string(value.integer);
    case ValueType::kTimestamp:
      return absl::FormatTime("%Y-%m-%dT%H:%M:%E*SZ", absl::FromUnixMicros(value.integer),
                              absl::UTCTimeZone());
    case ValueType::kBoolean:
      return value.integer != 0 ? "true" : "false";
    case ValueType::kString:
      return DoubleQuoted(value.bytes);
    case ValueType::kBlob:
      return absl::Base64Escape(Absl(value.bytes));
    case ValueType::kDouble:
      return absl::StrFormat("%.15g", value.real);
    case ValueType::kGeoPoint:
      return absl::StrFormat("%.15g, %.15g", value.real, value.longitude);
    case ValueType::kKey: {
      const auto key = datastore::ParseOwn<datastore::api::Key>(value.bytes);
      return datastore::DescribePath(key);
    }
    default:
      return "null";
  }
}

// The first of the entity's distinct values in the column, in the column's order.
JsonText ColumnValuesJson(std::string_view entity, const datastore::IndexColumn& column) {
  if (column.vector_dimension > 0) return JsonText::Array({JsonText("vector")});
  std::map<std::string, datastore::ValueView> ordered;
  datastore::ForEachValueNamed(entity, column.property, [&](const datastore::ValueView& value) {
    if (!IsIndexed(value)) return;
    std::string bytes;
    AppendIndexValue(value, bytes);
    ordered.emplace(std::move(bytes), value);
  });
  std::vector<std::string> texts;
  texts.reserve(ordered.size());
  for (const auto& [bytes, value] : ordered) texts.push_back(IndexedValueText(value));
  if (column.direction == datastore::Direction::kDescending) std::ranges::reverse(texts);
  texts.resize(std::min(texts.size(), kColumnValuesShown));
  return JsonText::Array(texts);
}

JsonText CompositeEntriesJson(const datastore::Index& index, std::string_view entity,
                              const datastore::WriteShape& shape) {
  const datastore::IndexEntries entries = CountEntries(index, shape);
  const auto values = [&](const datastore::IndexColumn& column) {
    return ColumnValuesJson(entity, column);
  };
  return JsonText::Object({{"index", ToJson(index)},
                           {"entries", entries.count},
                           {"bytes", entries.bytes},
                           {"values", JsonText::Array(index.columns, values)}});
}

JsonText BuiltInEntriesJson(const datastore::PropertyShape& property) {
  return JsonText::Object({{"name", property.name}, {"values", property.indexed_values}});
}

struct ProjectRows {
  std::string project;
  store::Records rows;
};

// Of every project, database and namespace.
std::vector<ProjectRows> RowsOfKind(const store::Databases& databases, std::string_view kind) {
  std::vector<ProjectRows> found;
  for (const auto& [name, database] : databases) {
    const std::string project(datastore::ProjectOf(name));
    if (project.empty()) continue;
    database.tables().ForEach([&](const store::Table& table) {
      if (datastore::SplitTableName(table.key()).kind == kind)
        found.push_back({project, table.rows()});
    });
  }
  return found;
}

absl::StatusOr<std::string> KeyWithMostEntries(const std::vector<ProjectRows>& tables,
                                               const datastore::Index& index) {
  const store::Record* heaviest = nullptr;
  std::string project;
  uint64_t most = 0;
  datastore::EntityProfile profile;
  for (const ProjectRows& table : tables) {
    store::ReadRows(table.rows, [&](const store::Record& row) {
      profile.Read(row);
      const uint64_t entries = CountEntries(index, profile.shape()).count;
      if (entries <= most) return;
      most = entries;
      heaviest = &row;
      project = table.project;
    });
  }
  if (heaviest == nullptr) {
    return absl::NotFoundError("no stored entity has an entry in " + Describe(index));
  }
  auto key =
      datastore::ParseOwn<datastore::api::Key>(datastore::KeyOf(datastore::EntityOf(*heaviest)));
  key.mutable_partition_id()->set_project_id(project);  // The row may be borrowed from another.
  return datastore::WireToJson(*datastore::api::Key::descriptor(), key.SerializeAsString());
}

}  // namespace

Answer HeaviestEntity(ControlCall& call) {
  const std::optional<int64_t> line = call.arguments.Integer("line", 1);
  if (!line) call.arguments.Fail("\"line\" is required.");
  RETURN_IF_ERROR(call.arguments.Check());
  const auto document = call.parts.recording.keeper().CurrentDocument();
  size_t position = 0;
  while (position < document->indexes.size() && document->entries[position].line != line) {
    ++position;
  }
  if (position == document->indexes.size()) {
    return absl::NotFoundError("no index is declared at that line");
  }
  const datastore::Index index = document->indexes[position];
  const std::vector<ProjectRows> tables = RowsOfKind(call.parts.store.databases(), index.kind);
  size_t rows = 0;
  for (const ProjectRows& table : tables) rows += table.rows.size();
  return call.ReplyComputed(rows, [tables, index] { return KeyWithMostEntries(tables, index); });
}

Answer IndexEntries(ControlCall& call) {
  datastore::api::Key key;
  ASSIGN_OR_RETURN(const std::string wire,
                   datastore::JsonToWire(*key.GetDescriptor(), call.request.body));
  if (!key.ParseFromString(wire)) return absl::InvalidArgumentError("the body is not a key");
  const datastore::Scope scope{key.partition_id().project_id(), key.partition_id().database_id()};
  RETURN_IF_ERROR(CheckScope(scope));
  RETURN_IF_ERROR(CheckKey(key, scope, datastore::LastElement::kComplete));
  const datastore::Location location = Locate(key, scope);
  const store::Record* row = call.parts.store.Read(datastore::StoreNameOf(scope.project))
                                 .FindRow(location.table, location.row_key);
  if (row == nullptr) return absl::NotFoundError("no such entity: " + datastore::DescribePath(key));

  datastore::EntityProfile profile;
  profile.Read(*row);
  const datastore::WriteShape& shape = profile.shape();
  const datastore::DeclaredIndexes declared = call.parts.recording.keeper().Declared();
  std::set<datastore::Index> seen;
  std::vector<JsonText> composite;
  for (const datastore::Index& index : *declared) {
    if (index.kind != shape.kind || !seen.insert(AsDeployed(index)).second) continue;
    composite.push_back(CompositeEntriesJson(index, datastore::EntityOf(*row), shape));
  }
  return call.ReplyJson({{"limit", datastore::limits::kIndexEntries},
                         {"properties", JsonText::Array(shape.properties, BuiltInEntriesJson)},
                         {"composite", JsonText::Array(composite)}});
}

}  // namespace dowser::server::calls

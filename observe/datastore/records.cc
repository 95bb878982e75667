#include "observe/datastore/records.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "base/json_reader.h"
#include "base/status_macros.h"
#include "observe/tallies.h"

namespace dowser::observe {
namespace {

using datastore::FilterOp;
using datastore::FilterShape;
using datastore::QueryShape;
using datastore::Workload;

FilterShape ReadFilterShape(JsonReader& reader, const rapidjson::Value& json) {
  return {reader.String(json, "name"),
          reader.Choice(json, "op", FilterOp::kNotIn, datastore::Symbol)};
}

QueryShape ReadQueryShape(JsonReader& reader, const rapidjson::Value& json) {
  QueryShape shape{.kind = reader.String(json, "kind"),
                   .ancestor = reader.Boolean(json, "ancestor"),
                   .branches = {},
                   .projection = reader.Strings(json, "projection"),
                   .distinct_on = reader.Strings(json, "distinct_on"),
                   .aggregated = reader.Strings(json, "aggregated"),
                   .keys_only = reader.Boolean(json, "keys_only"),
                   .counted = reader.Boolean(json, "counted"),
                   .vector_property = reader.String(json, "vector_property"),
                   .vector_dimension = reader.Integer(json, "vector_dimension"),
                   .range_order = reader.Strings(json, "range_order")};
  for (const auto& filters : reader.Array(json, "branches")) {
    std::vector<FilterShape>& branch = shape.branches.emplace_back();
    for (const auto& filter : reader.Array(filters))
      branch.push_back(ReadFilterShape(reader, filter));
    if (branch.size() > datastore::kMaxBranchFilters) reader.Fail();
  }
  if (shape.branches.empty()) shape.branches.emplace_back();
  for (const auto& sort : reader.Array(json, "sorts")) {
    const std::string direction = reader.String(sort, "direction");
    if (direction != "asc" && direction != "desc") reader.Fail();
    shape.sorts.push_back({reader.String(sort, "name"), direction == "desc"
                                                            ? datastore::Direction::kDescending
                                                            : datastore::Direction::kAscending});
  }
  if (shape.vector_property.empty() != (shape.vector_dimension <= 0)) reader.Fail();
  return shape;
}

void AddQueryCounters(const LogRecord& record, datastore::QueryStats& stats) {
  stats.count += record.Get("count");
  stats.refused += record.Get("refused");
  stats.entries_read += record.Get("entries_read");
  stats.results += record.Get("results");
  Raise(stats.max_offset, record.Get("max_offset"));
  Raise(stats.last_seen, record.Get("last_seen"));
}

void AddTrend(const LogRecord& record, datastore::Trend& trend) {
  trend.rises += record.Get("rises");
  trend.falls += record.Get("falls");
}

void AddPropertyCounters(const LogRecord& record, datastore::PropertyStats& stats) {
  stats.indexed += record.Get("indexed");
  stats.excluded += record.Get("excluded");
  stats.values += record.Get("values");
  AddTrend(record, stats.trend);
  for (size_t type = 0; type < stats.types.size(); ++type) {
    stats.types[type] += record.Get(TypeCounter(type));
  }
}

// Whether the shape was well formed.
bool AddRecord(std::string_view type, const rapidjson::Value& shape, const LogRecord& record,
               Workload& workload) {
  JsonReader reader;
  const auto kind = [&]() -> auto& { return workload.kinds[reader.String(shape, "kind")]; };
  if (type == kQueryRecord) {
    AddQueryCounters(record, workload.queries[ReadQueryShape(reader, shape)]);
  } else if (type == kPropertyRecord) {
    AddPropertyCounters(record, kind().properties[reader.String(shape, "name")]);
  } else if (type == kKindRecord) {
    datastore::KindStats& stats = kind();
    stats.writes += record.Get("writes");
    Raise(stats.sizes.path_length, record.Get("max_path_length"));
    AddTrend(record, stats.key_trend);
  } else if (type == kArraysRecord) {
    datastore::ArrayLengths& lengths = kind().sizes.arrays.emplace_back();
    size_t position = 0;
    for (std::string& name : reader.Strings(shape, "names")) {
      lengths[std::move(name)] = record.Get(LengthCounter(position++));
    }
  }
  return reader.ok();
}

}  // namespace

std::string TypeCounter(size_t type) {
  return absl::StrFormat("type_%s", datastore::kValueTypeNames[type]);
}

std::string LengthCounter(size_t position) { return absl::StrFormat("max_%d", position); }

absl::StatusOr<Workload> ReadDatastoreWorkload(const LogRecords& records) {
  Workload workload;
  for (const auto& [id, record] : records) {
    if (id.type == kRunRecord) workload.runs += record.Get("count");
    if (!id.type.starts_with("datastore.")) continue;
    rapidjson::Document shape;
    if (!ParseJson("", 1, id.shape, shape).ok() || !AddRecord(id.type, shape, record, workload)) {
      return absl::InvalidArgumentError(
          absl::StrFormat("%s: not a valid %s record", record.origin, id.type));
    }
  }
  return workload;
}

}  // namespace dowser::observe

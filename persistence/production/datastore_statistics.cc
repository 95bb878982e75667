// The answer of runQuery for the statistics of composite and built-in indexes.

#include "persistence/production/exports.h"

namespace dowser::persistence {
namespace {

bool ReadStatistic(Part entity, Exports& exports) {
  const std::vector<Part> path = entity["key"]["path"].Items();
  const std::string_view kind = path.empty() ? "" : path.back()["kind"].Text();
  const Part properties = entity["properties"];
  const auto text = [&](const char* name) {
    return std::string(properties[name]["stringValue"].Text());
  };
  const auto number = [&](const char* name) {
    return static_cast<int64_t>(properties[name]["integerValue"].Number());
  };
  const auto time = [&](const char* name) { return properties[name]["timestampValue"].Time(); };

  datastore::IndexUsage* known = nullptr;
  if (kind == "__Stat_Kind_CompositeIndex__" && !text("alphanumeric_id").empty()) {
    known = &exports.usage[text("alphanumeric_id")];
  } else if (kind == "__Stat_Kind_BuiltinIndex__" && !text("property_name").empty()) {
    known = &exports.built_in_usage[{text("kind_name"), text("property_name"), text("value_mode")}];
  } else {
    return false;
  }
  datastore::IndexUsage usage{number("bytes"), number("count"), time("stat_tracked_since_time"),
                              time("last_known_usage_timestamp"),
                              exports.Source("production's statistics", time("timestamp"))};
  // Older generations linger.
  const int64_t last_used = std::max(known->last_used, usage.last_used);
  if (usage.source.as_of >= known->source.as_of) *known = std::move(usage);
  known->last_used = last_used;
  return true;
}

}  // namespace

Reading ReadStatistics(Part record, Exports& exports) {
  if (record["key"] && record["properties"])
    return ReadStatistic(record, exports) ? Reading::kTaken : Reading::kNothing;
  if (!record["batch"]) return Reading::kOther;
  bool any = false;
  for (const Part result : record["batch"]["entityResults"].Items())
    any |= ReadStatistic(result["entity"], exports);
  return any ? Reading::kTaken : Reading::kNothing;
}

}  // namespace dowser::persistence

#include "server/control/shape_list.h"

#include "observe/log_text.h"
#include "suggest/datastore/json_forms.h"
#include "suggest/dynamodb/table_review.h"

namespace dowser::server {
namespace {

JsonText QueryShapeJson(const datastore::QueryShape& shape, const datastore::QueryStats& stats,
                        const datastore::Planner& planner) {
  JsonText::Members members = PlanMembers(shape, planner.MakePlan(shape), planner.indexes());
  members.insert(members.begin(), {{"api", "datastore"}, {"subject", shape.kind}});
  members.insert(members.end(), {{"count", stats.count},
                                 {"refused", stats.refused},
                                 {"max_offset", stats.max_offset},
                                 {"entries_read", stats.entries_read},
                                 {"results", stats.results},
                                 {"billed_reads", stats.billed_reads},
                                 {"last_seen", stats.last_seen},
                                 {"origins", OriginsJson(stats.origins)},
                                 {"shape", observe::ShapeJson(shape)}});
  return JsonText::Object(members);
}

JsonText AccessShapeJson(const dynamodb::AccessPattern& pattern,
                         const dynamodb::PatternStats& stats) {
  const JsonText::Members index_units(stats.index_units.begin(), stats.index_units.end());
  return JsonText::Object({{"api", "dynamodb"},
                           {"subject", pattern.table},
                           {"query", Describe(pattern)},
                           {"write", !pattern.is_read()},
                           {"entity_types", JsonText::Array(pattern.types)},
                           {"count", static_cast<int64_t>(stats.count)},
                           {"items_read", static_cast<int64_t>(stats.items_read)},
                           {"items_returned", static_cast<int64_t>(stats.items_returned)},
                           {"table_units", stats.table_units},
                           {"index_units", JsonText::Object(index_units)},
                           {"last_seen", stats.last_seen},
                           {"origins", OriginsJson(stats.origins)},
                           {"shape", observe::ShapeJson(pattern)}});
}

}  // namespace

std::string ListShapes(const Evidence& evidence, const std::vector<datastore::Index>& declared) {
  const datastore::Workload& kinds = evidence.datastore;
  const dynamodb::Workload& tables = evidence.dynamodb;
  const datastore::Planner planner(declared);
  std::vector<JsonText> shapes;
  shapes.reserve(kinds.queries.size());
  for (const auto& [shape, stats] : kinds.queries) {
    shapes.push_back(QueryShapeJson(shape, stats, planner));
  }
  for (const auto& [name, table] : tables) {
    for (const auto& [pattern, stats] : table.patterns) {
      shapes.push_back(AccessShapeJson(pattern, stats));
    }
  }
  return JsonText::Object({{"shapes", JsonText::Array(shapes)}}).text();
}

}  // namespace dowser::server

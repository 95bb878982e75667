// Datastore's entries in Cloud Audit Logs.

#include "base/json_reader.h"
#include "base/limits.h"
#include "base/status_macros.h"
#include "emulator/datastore/entities/encoding.h"
#include "emulator/datastore/gql_shape.h"
#include "emulator/datastore/json/json_mapping.h"
#include "emulator/datastore/query/query.h"
#include "persistence/production/exports.h"

namespace dowser::persistence {
namespace {

template <typename Message>
absl::StatusOr<datastore::QueryShape> ShapeOfAudited(Part query, Part request) {
  std::string json = CompactJson(query.json());
  ASSIGN_OR_RETURN(const std::string wire, datastore::JsonToWire(*Message::descriptor(), json));
  Message message;
  if (!datastore::ParseMessage(wire, message)) return absl::InvalidArgumentError("");
  const Part partition = request["partitionId"];
  const std::string project(request["projectId"] ? request["projectId"].Text()
                                                 : partition["projectId"].Text());
  const std::string database(request["databaseId"].Text());
  const std::string space(partition["namespaceId"].Text());
  ASSIGN_OR_RETURN(datastore::Query compiled,
                   CompileQuery(message, datastore::Scope{project, database}, space));
  return std::move(compiled.shape);
}

absl::StatusOr<datastore::QueryShape> ShapeOfAuditedRequest(Part request) {
  if (const Part query = request["query"])
    return ShapeOfAudited<datastore::api::Query>(query, request);
  if (const Part query = request["aggregationQuery"])
    return ShapeOfAudited<datastore::api::AggregationQuery>(query, request);
  return datastore::ShapeOfGql(request["gqlQuery"]["queryString"].Text());
}

}  // namespace

Reading ReadAuditEntry(Part record, Exports& exports) {
  const Part payload = record["protoPayload"];
  if (!payload) return record["logName"] ? Reading::kNothing : Reading::kOther;
  if (!payload["methodName"].Text().starts_with("google.datastore.")) return Reading::kNothing;
  // The error may quote a value, so it goes no further.
  absl::StatusOr<datastore::QueryShape> shape = ShapeOfAuditedRequest(payload["request"]);
  if (!shape.ok() ||
      (exports.queries.size() >= limits::kShapeRecords && !exports.queries.contains(*shape)))
    return Reading::kNothing;
  const int64_t time = record["timestamp"].Time();
  Occurrences& seen = exports.queries[*std::move(shape)];
  seen = {seen.count + 1, std::max(seen.last_seen, time)};
  if (time > exports.audit_log.as_of || exports.audit_log.what.empty())
    exports.audit_log = exports.Source("production's audit log", time);
  return Reading::kTaken;
}

}  // namespace dowser::persistence

// DynamoDB's data events in CloudTrail.

#include <algorithm>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "base/views.h"
#include "emulator/dynamodb/observer.h"
#include "persistence/production/exports.h"

namespace dowser::persistence {
namespace {

using dynamodb::AccessKind;
using dynamodb::Expression;
using dynamodb::Grammar;

constexpr size_t kMostTrailPatterns = 500;  // Of a table, as in the shape log.

// Also for the members of a transaction, which are named "Put" and so on.
std::optional<AccessKind> KindOfEvent(std::string_view operation) {
  if (operation == "ConditionCheck") return AccessKind::kCheck;
  for (const AccessKind kind : {AccessKind::kGet, AccessKind::kQuery, AccessKind::kScan,
                                AccessKind::kPut, AccessKind::kUpdate, AccessKind::kDelete}) {
    const std::string name(AccessKindName(kind));
    if (absl::EqualsIgnoreCase(Absl(operation), name) ||
        absl::EqualsIgnoreCase(Absl(operation), name + "Item"))
      return kind;
  }
  return std::nullopt;
}

// False if a "#name" has no meaning.
bool BindTrailNames(Part names, Expression& node) {
  for (dynamodb::PathStep& step : node.path) {
    if (!step.name.starts_with('#')) continue;
    if (!names || !names.json().IsObject()) return false;
    const auto found = names.json().FindMember(std::string(step.name));
    if (found == names.json().MemberEnd()) return false;
    step.name = Part(&found->value).Text();
  }
  return std::ranges::all_of(node.operands,
                             [&](Expression& operand) { return BindTrailNames(names, operand); });
}

// Empty if the request has no such expression, or one that cannot be read.
Expression TrailExpression(Part request, std::string_view member, Grammar grammar,
                           Exports& exports) {
  if (!request[member]) return {};
  absl::StatusOr<Expression> parsed = exports.expressions.Parse(grammar, request[member].Text());
  if (!parsed.ok() || !BindTrailNames(request["expressionAttributeNames"], *parsed)) return {};
  return *std::move(parsed);
}

bool ReadTrailRequest(std::string_view operation, AccessKind kind, Part request, int64_t time,
                      Exports& exports) {
  const std::string_view name = request["tableName"].Text();  // Or its ARN.
  const dynamodb::TableDefinition definition{std::string(name.substr(name.rfind('/') + 1))};
  if (definition.name.empty()) return false;
  exports.expressions.Trim();
  const Expression key =
      TrailExpression(request, "keyConditionExpression", Grammar::kCondition, exports);
  const Expression filter =
      TrailExpression(request, IsRead(kind) ? "filterExpression" : "conditionExpression",
                      Grammar::kCondition, exports);
  const Expression projection =
      TrailExpression(request, "projectionExpression", Grammar::kProjection, exports);
  const Expression update = TrailExpression(request, "updateExpression", Grammar::kUpdate, exports);
  dynamodb::AccessPattern pattern = dynamodb::PatternOf({.operation = operation,
                                                         .kind = kind,
                                                         .table = &definition,
                                                         .filter = &filter,
                                                         .projection = &projection,
                                                         .update = &update});
  pattern.key = dynamodb::PatternOf({.kind = kind, .table = &definition, .filter = &key}).filter;
  pattern.index = request["indexName"].Text();
  pattern.consistent = request["consistentRead"].IsTrue();
  pattern.limited = static_cast<bool>(request["limit"]);
  pattern.count_only = request["select"].Text() == "COUNT";
  pattern.descending = request["scanIndexForward"] && !request["scanIndexForward"].IsTrue();

  ExportedTable& table = exports.tables[definition.name];
  if (table.patterns.size() >= kMostTrailPatterns && !table.patterns.contains(pattern))
    pattern.WithholdNames();
  Occurrences& seen = table.patterns[pattern];
  seen = {seen.count + 1, std::max(seen.last_seen, time)};
  Provenance& source = table.sources["trail"];
  if (time > source.as_of || source.what.empty())
    source = exports.Source("production's CloudTrail", time);
  return true;
}

// Of a SELECT, only the table and index are taken, as the rest holds values.
bool ReadTrailStatement(std::string_view operation, std::string_view statement, int64_t time,
                        Exports& exports) {
  const std::vector<std::string> words =
      absl::StrSplit(Absl(statement), absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
  const auto from = std::ranges::find_if(
      words, [](const std::string& word) { return absl::EqualsIgnoreCase(word, "FROM"); });
  if (words.empty() || !absl::EqualsIgnoreCase(words[0], "SELECT") || words.end() - from < 2)
    return false;
  const bool is_quoted = from[1].starts_with('"');
  std::vector<std::string> names = absl::StrSplit(from[1], is_quoted ? "\".\"" : ".");
  for (std::string& name : names) std::erase(name, '"');
  ExportedTable& table = exports.tables[names[0]];
  dynamodb::AccessPattern pattern{std::string(operation), AccessKind::kQuery, names[0],
                                  names.size() > 1 ? names[1] : ""};
  pattern.WithholdNames();
  Occurrences& seen = table.patterns[pattern];
  seen = {seen.count + 1, std::max(seen.last_seen, time)};
  table.sources.try_emplace("trail", exports.Source("production's CloudTrail", time));
  return true;
}

}  // namespace

Reading ReadTrailEvent(Part record, Exports& exports) {
  const Part source = record["eventSource"];
  if (!source) return Reading::kOther;
  if (source.Text() != "dynamodb.amazonaws.com" || record["errorCode"]) return Reading::kNothing;
  const std::string_view operation = record["eventName"].Text();
  const Part parameters = record["requestParameters"];
  const int64_t time = record["eventTime"].Time();
  std::vector<Part> requests = parameters["requestItems"].Items();
  if (requests.empty()) requests = {parameters};
  bool any = false;
  for (const Part request : requests) {
    if (const auto kind =
            KindOfEvent(request["operation"] ? request["operation"].Text() : operation)) {
      any |= ReadTrailRequest(operation, *kind, request, time, exports);
    } else {
      any |= ReadTrailStatement(operation, request["statement"].Text(), time, exports);
    }
  }
  return any ? Reading::kTaken : Reading::kNothing;
}

}  // namespace dowser::persistence

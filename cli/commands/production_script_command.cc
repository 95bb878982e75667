#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/commands/advice_io.h"
#include "cli/exit_status.h"

namespace dowser::cli {
namespace {

constexpr char kScriptStart[] = R"(#!/bin/sh
# Only reads from production. Logs hold your users' values, so keep the folder out of git.
set -eu
umask 077
mkdir -p -- "$folder"
cd -- "$folder"
echo '*' >.gitignore
)";

// A file that tells nothing is refused, so an export that is empty by rights is removed.
constexpr char kDatastoreScript[] = R"sh(
gcloud firestore indexes composite list --project="$project" --database="$database" \
  --format=json >indexes.json
[ "$database" != '(default)' ] || database=
for kind in __Stat_Kind_CompositeIndex__ __Stat_Kind_BuiltinIndex__; do
  cursor='' more=true
  : >"$kind.json"
  while $more; do
    page=$(printf 'Authorization: Bearer %s' "$(gcloud auth print-access-token)" |
      curl -fsS -H @- -H 'Content-Type: application/json' \
        -d '{"databaseId":"'"$database"'","query":{"kind":[{"name":"'$kind'"}],"startCursor":"'"$cursor"'"}}' \
        "https://datastore.googleapis.com/v1/projects/$project:runQuery")
    case $page in *entityResults*) printf '%s\n' "$page" >>"$kind.json" ;; esac
    case $page in *NOT_FINISHED*) ;; *) more=false ;; esac
    cursor=$(printf '%s\n' "$page" | sed -n 's/.*"endCursor": *"\([^"]*\)".*/\1/p')
  done
  [ -s "$kind.json" ] || rm "$kind.json"
done
)sh";

constexpr char kAuditScript[] = R"(
gcloud logging read --project="$project" --freshness=30d --format=json \
  'protoPayload.serviceName="datastore.googleapis.com" AND protoPayload.methodName:"Query"' >audit.json
grep -q protoPayload audit.json || rm audit.json
)";

constexpr char kTableScript[] = R"sh(
end=$(date +%s)
# The capacity that is consumed by: read or write, Read or Write, a table, and perhaps its index.
metric() {
  index=${4:+',{"Name":"GlobalSecondaryIndexName","Value":"'$4'"}'}
  aws cloudwatch get-metric-data --output json --start-time $((end - 30 * 86400)) --end-time "$end" \
    --metric-data-queries '[{"Id":"m","Label":"'"dowser $1 30 $3 ${4-}"'","MetricStat":{"Period":86400,"Stat":"Sum",
      "Metric":{"Namespace":"AWS/DynamoDB","MetricName":"Consumed'"$2"'CapacityUnits",
      "Dimensions":[{"Name":"TableName","Value":"'"$3"'"}'"$index"']}}}]'
}
for table; do
  aws dynamodb describe-table --output json --table-name="$table" >"table-$table.json"
  indexes=$(aws dynamodb describe-table --output text --table-name="$table" \
    --query "Table.GlobalSecondaryIndexes[].IndexName || ''")
  {
    metric write Write "$table"
    for name in '' $indexes; do metric read Read "$table" "$name"; done
  } >"metrics-$table.json"
done
)sh";

}  // namespace

absl::StatusOr<int> RunProductionScript(const ProductionScriptOptions& options) {
  if (options.project.empty() && options.tables.empty())
    return absl::InvalidArgumentError(
        "name a Datastore with --project, or a DynamoDB table with --table");
  std::string settings;
  std::string steps;
  const auto set = [&](const char* name, const std::string& value) {
    absl::StrAppend(&settings, name, "=", ShellWord(value), "\n");
  };
  set("folder", options.folder);
  if (!options.project.empty()) {
    set("project", options.project);
    set("database", options.database);
    absl::StrAppend(&steps, kDatastoreScript, options.audit_log ? kAuditScript : "");
  }
  if (!options.tables.empty()) {
    settings += "set --";
    for (const std::string& table : options.tables)
      absl::StrAppend(&settings, " ", ShellWord(table));
    settings += "\n";
    steps += kTableScript;
  }
  if (!options.trail.empty())
    absl::StrAppend(&steps, "\naws s3 sync -- ", ShellWord(options.trail), " trail\n");
  std::string script = kScriptStart;
  script.insert(script.find("set -eu"), settings);
  RETURN_IF_ERROR(PrintResult(script + steps));
  return kExitOk;
}

}  // namespace dowser::cli

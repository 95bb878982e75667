#include <algorithm>
#include <string>
#include <vector>

#include "base/status_macros.h"
#include "emulator/dynamodb/errors.h"
#include "emulator/dynamodb/limits.h"
#include "emulator/dynamodb/operations/common.h"
#include "emulator/dynamodb/operations/operations.h"
#include "emulator/dynamodb/tables/table_reader.h"
#include "emulator/dynamodb/tables/table_writer.h"

namespace dowser::dynamodb {
namespace {

bool IsAbsent(const absl::Status& status) {
  return errors::KindOf(status) == errors::Kind::kResourceNotFound;
}

// A copy of the table that ResourceArn names.
absl::StatusOr<Table> TaggedTable(Context& context, const Input& input) {
  const std::string_view arn =
      input.String("ResourceArn", {.required = true, .least = 1}).value_or("");
  RETURN_IF_ERROR(input.Check());
  if (!TableInArn(arn)) return errors::kBadArn(arn);
  const absl::StatusOr<const Table*> table = context.OpenTable(arn);
  if (IsAbsent(table.status())) return errors::kNamedNotFound("ResourcArn", arn);
  RETURN_IF_ERROR(table.status());
  return **table;
}

absl::StatusOr<const Table*> BackedUpTable(Context& context, const Input& input) {
  ASSIGN_OR_RETURN(const std::string_view name, ReadTableName(input));
  RETURN_IF_ERROR(input.Check());
  return OpenBackedUpTable(context, name);
}

void DescribeBackups(const Table& table, absl::Time now, JsonWriter& out) {
  out.Key("ContinuousBackupsDescription").BeginObject();
  out.Key("ContinuousBackupsStatus").String("ENABLED");
  out.Key("PointInTimeRecoveryDescription").BeginObject();
  out.Key("PointInTimeRecoveryStatus").String(table.recovery_days > 0 ? "ENABLED" : "DISABLED");
  if (table.recovery_days > 0) {
    const absl::Time earliest =
        std::max(table.created, now - absl::Hours(24 * table.recovery_days));
    out.Key("RecoveryPeriodInDays").Integer(table.recovery_days);
    out.Key("EarliestRestorableDateTime").Time(earliest).Key("LatestRestorableDateTime").Time(now);
  }
  out.EndObject().EndObject();
}

}  // namespace

absl::Status TagResource(Context& context, const Input& input, JsonWriter& /*out*/) {
  ASSIGN_OR_RETURN(Table table, TaggedTable(context, input));
  ReadTags(input, kRequired, table);
  RETURN_IF_ERROR(input.Check());
  if (input.List("Tags").size() == 0) return errors::kNoTags("Tag");
  RETURN_IF_ERROR(CheckTable(table));
  return context.account.catalogue.Save(std::move(table)).status();
}

absl::Status UntagResource(Context& context, const Input& input, JsonWriter& /*out*/) {
  const std::vector<std::string_view> keys = input.Strings("TagKeys", kRequired);
  ASSIGN_OR_RETURN(Table table, TaggedTable(context, input));
  if (keys.empty()) return errors::kNoTags("Tag Key");
  for (const std::string_view key : keys) table.tags.erase(std::string(key));
  return context.account.catalogue.Save(std::move(table)).status();
}

absl::Status ListTagsOfResource(Context& context, const Input& input, JsonWriter& out) {
  const absl::StatusOr<Table> table = TaggedTable(context, input);
  if (IsAbsent(table.status())) return errors::kTagsDenied(*input.String("ResourceArn"));
  RETURN_IF_ERROR(table.status());
  WriteTags(*table, out);
  return absl::OkStatus();
}

absl::Status UpdateTimeToLive(Context& context, const Input& input, JsonWriter& out) {
  const Input specification = input.Object("TimeToLiveSpecification", kRequired);
  const bool enable = specification.Bool("Enabled", kRequired).value_or(false);
  const std::string_view attribute =
      specification
          .String("AttributeName", {.required = true, .least = 1, .most = limits::kNameLength})
          .value_or("");
  ASSIGN_OR_RETURN(const Table* stored, OpenNamedTable(context, input));
  const std::string& current = stored->expiry_attribute;
  if (!current.empty() && current != attribute) return errors::kTimeToLiveAttribute(current);
  if (enable != current.empty()) return errors::kTimeToLiveAlready(enable ? "enabled" : "disabled");

  Table table = *stored;
  table.expiry_attribute = enable ? attribute : "";
  out.Key("TimeToLiveSpecification").BeginObject().Key("AttributeName").String(attribute);
  out.Key("Enabled").Bool(enable).EndObject();
  return context.account.catalogue.Save(std::move(table)).status();
}

absl::Status DescribeTimeToLive(Context& context, const Input& input, JsonWriter& out) {
  ASSIGN_OR_RETURN(const Table* table, OpenNamedTable(context, input));
  const std::string& attribute = table->expiry_attribute;
  out.Key("TimeToLiveDescription").BeginObject();
  out.Key("TimeToLiveStatus").String(attribute.empty() ? "DISABLED" : "ENABLED");
  if (!attribute.empty()) out.Key("AttributeName").String(attribute);
  out.EndObject();
  return absl::OkStatus();
}

absl::Status UpdateContinuousBackups(Context& context, const Input& input, JsonWriter& out) {
  const Input specification = input.Object("PointInTimeRecoverySpecification", kRequired);
  const bool enable = specification.Bool("PointInTimeRecoveryEnabled", kRequired).value_or(false);
  const int64_t days =
      specification.Integer("RecoveryPeriodInDays", {.least = 1, .most = limits::kRecoveryDays})
          .value_or(limits::kRecoveryDays);
  ASSIGN_OR_RETURN(const Table* stored, BackedUpTable(context, input));
  Table table = *stored;
  table.recovery_days = enable ? days : 0;
  DescribeBackups(table, context.now, out);
  return context.account.catalogue.Save(std::move(table)).status();
}

absl::Status DescribeContinuousBackups(Context& context, const Input& input, JsonWriter& out) {
  ASSIGN_OR_RETURN(const Table* table, BackedUpTable(context, input));
  DescribeBackups(*table, context.now, out);
  return absl::OkStatus();
}

absl::Status DescribeLimits(Context& /*context*/, const Input& /*input*/, JsonWriter& out) {
  out.Key("AccountMaxReadCapacityUnits").Integer(limits::kAccountCapacityUnits);
  out.Key("AccountMaxWriteCapacityUnits").Integer(limits::kAccountCapacityUnits);
  out.Key("TableMaxReadCapacityUnits").Integer(limits::kTableCapacityUnits);
  out.Key("TableMaxWriteCapacityUnits").Integer(limits::kTableCapacityUnits);
  return absl::OkStatus();
}

// Names this server, so that a client which discovers endpoints is not sent to AWS.
absl::Status DescribeEndpoints(Context& context, const Input& /*input*/, JsonWriter& out) {
  constexpr int64_t kMinutesInADay = 24 * 60;
  out.Key("Endpoints").BeginList().BeginObject().Key("Address").String(context.host);
  out.Key("CachePeriodInMinutes").Integer(kMinutesInADay).EndObject().EndList();
  return absl::OkStatus();
}

}  // namespace dowser::dynamodb

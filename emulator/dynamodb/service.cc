#include "emulator/dynamodb/service.h"

#include <algorithm>
#include <array>

#include "emulator/dynamodb/engine/context.h"
#include "emulator/dynamodb/errors.h"
#include "emulator/dynamodb/operations/operations.h"
#include "suggest/status_macros.h"
#include "suggest/views.h"

namespace dowser::dynamodb {
namespace {

struct Operation {
  std::string_view name;
  Handler* handler = nullptr;  // Null for one that only makes sense in the cloud.
  Wording wording = Wording::kOlder;
};

// The busiest come first.
constexpr auto kOperations = std::to_array<Operation>({
    {"GetItem", GetItem, Wording::kCurrent},
    {"PutItem", PutItem, Wording::kEnveloped},
    {"UpdateItem", UpdateItem, Wording::kEnveloped},
    {"DeleteItem", DeleteItem, Wording::kEnveloped},
    {"Query", Query, Wording::kCurrent},
    {"Scan", Scan},
    {"BatchGetItem", BatchGetItem, Wording::kCurrent},
    {"BatchWriteItem", BatchWriteItem},
    {"TransactGetItems", TransactGetItems},
    {"TransactWriteItems", TransactWriteItems},
    {"ExecuteStatement", ExecuteStatement},
    {"BatchExecuteStatement", BatchExecuteStatement},
    {"ExecuteTransaction", ExecuteTransaction},
    {"CreateTable", CreateTable},
    {"DescribeTable", DescribeTable},
    {"UpdateTable", UpdateTable},
    {"DeleteTable", DeleteTable},
    {"ListTables", ListTables},
    {"ListStreams", ListStreams},
    {"DescribeStream", DescribeStream},
    {"GetShardIterator", GetShardIterator},
    {"GetRecords", GetRecords},
    {"TagResource", TagResource},
    {"UntagResource", UntagResource},
    {"ListTagsOfResource", ListTagsOfResource},
    {"UpdateTimeToLive", UpdateTimeToLive},
    {"DescribeTimeToLive", DescribeTimeToLive},
    {"UpdateContinuousBackups", UpdateContinuousBackups},
    {"DescribeContinuousBackups", DescribeContinuousBackups},
    {"DescribeLimits", DescribeLimits},
    {"DescribeEndpoints", DescribeEndpoints},
    {"CreateBackup"},
    {"DescribeBackup"},
    {"DeleteBackup"},
    {"ListBackups"},
    {"RestoreTableFromBackup"},
    {"RestoreTableToPointInTime"},
    {"ExportTableToPointInTime"},
    {"DescribeExport"},
    {"ListExports"},
    {"ImportTable"},
    {"DescribeImport"},
    {"ListImports"},
    {"PutResourcePolicy"},
    {"GetResourcePolicy"},
    {"DeleteResourcePolicy"},
    {"CreateGlobalTable"},
    {"DescribeGlobalTable"},
    {"UpdateGlobalTable"},
    {"ListGlobalTables"},
    {"DescribeGlobalTableSettings"},
    {"UpdateGlobalTableSettings"},
    {"DescribeTableReplicaAutoScaling"},
    {"UpdateTableReplicaAutoScaling"},
    {"EnableKinesisStreamingDestination"},
    {"DisableKinesisStreamingDestination"},
    {"DescribeKinesisStreamingDestination"},
    {"UpdateKinesisStreamingDestination"},
    {"DescribeContributorInsights"},
    {"UpdateContributorInsights"},
    {"ListContributorInsights"},
    {"SearchVectors"},
});

// Empty if the target is of another service.
std::string_view OperationIn(std::string_view target) {
  for (const std::string_view prefix : {"DynamoDB_20120810.", "DynamoDBStreams_20120810."}) {
    if (target.starts_with(prefix)) return target.substr(prefix.size());
  }
  return "";
}

// The region goes into ARNs, so it must not hold their separators.
std::string_view RegionOf(const Caller& caller) {
  return !caller.region.empty() && IsResourceName(caller.region) ? caller.region : "us-east-1";
}

void WriteError(const absl::Status& error, std::string& reply) {
  const errors::Kind kind = errors::KindOf(error);
  JsonWriter out(reply);
  out.BeginObject().Key("__type").String(errors::TypeName(kind));
  if (!error.message().empty()) out.Key(errors::MessageMember(kind)).String(View(error.message()));
  out.Raw(errors::MembersOf(error)).EndObject();
}

}  // namespace

struct Service::State {
  Account account;
  ExpressionCache expressions;
  JsonParser parser;
};

Service::Service(store::Store& store, store::Clock& clock, Observer* observer)
    : clock_(clock),
      observer_(observer),
      state_(new State{{Catalogue(store, "dynamodb/" + std::string(kAccountId), observer)}}) {}

Service::~Service() = default;

int Service::Handle(std::string_view target, const Caller& caller, std::string& body,
                    std::string& reply) {
  ++request_count_;
  const absl::Status outcome = Dispatch(OperationIn(target), caller, observer_, body, reply);
  if (outcome.ok()) return 200;
  WriteError(outcome, reply);
  return errors::KindOf(outcome) == errors::Kind::kInternal ? 500 : 400;
}

absl::Status Service::Run(std::string_view operation, std::string body) {
  std::string reply;
  return Dispatch(operation, {}, /*observer=*/nullptr, body, reply);
}

void Service::DataReplaced() {
  state_->account.catalogue.ForgetCache();
  state_->account.streams.Clear();
  state_->account.tokens.Clear();
}

absl::Status Service::Dispatch(std::string_view name, const Caller& caller, Observer* observer,
                               std::string& body, std::string& reply) {
  const auto* operation = std::ranges::find(kOperations, name, &Operation::name);
  if (operation == kOperations.end()) return errors::kUnknownOperation();
  if (operation->handler == nullptr) return errors::kUnsupportedOperation(name);
  ASSIGN_OR_RETURN(const Json request, state_->parser.ParseObject(body));

  state_->expressions.Trim();
  Context context{.account = state_->account,
                  .expressions = state_->expressions,
                  .observer = observer,
                  .operation = operation->name,
                  .region = RegionOf(caller),
                  .host = caller.host,
                  .now = clock_.Now(),
                  .wording = operation->wording};
  Problems problems;
  JsonWriter out(reply);
  absl::Status outcome = operation->handler(context, Input(request, problems), out.BeginObject());
  out.EndObject();
  if (!outcome.ok() && operation->wording == Wording::kEnveloped &&
      errors::KindOf(outcome) == errors::Kind::kParameter) {
    return errors::kOneViolation(View(outcome.message()));
  }
  return outcome;
}

}  // namespace dowser::dynamodb

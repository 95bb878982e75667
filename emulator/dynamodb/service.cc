#include "emulator/dynamodb/service.h"

#include <algorithm>
#include <array>
#include <map>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "base/status_macros.h"
#include "base/views.h"
#include "emulator/dynamodb/accounts.h"
#include "emulator/dynamodb/engine/context.h"
#include "emulator/dynamodb/engine/inject_faults.h"
#include "emulator/dynamodb/errors.h"
#include "emulator/dynamodb/operations/operations.h"

namespace dowser::dynamodb {
namespace {

struct Operation {
  std::string_view name;
  Handler* handler = nullptr;  // Null for one that only makes sense in the cloud.
  Wording wording = Wording::kOlder;
  bool may_wait = false;  // For the background.
};

// The busiest come first.
constexpr auto kOperations = std::to_array<Operation>({
    {"GetItem", GetItem, Wording::kCurrent},
    {"PutItem", PutItem, Wording::kEnveloped},
    {"UpdateItem", UpdateItem, Wording::kEnveloped},
    {"DeleteItem", DeleteItem, Wording::kEnveloped},
    {"Query", Query, Wording::kCurrent, /*may_wait=*/true},
    {"Scan", Scan, Wording::kOlder, /*may_wait=*/true},
    {"BatchGetItem", BatchGetItem, Wording::kCurrent},
    {"BatchWriteItem", BatchWriteItem},
    {"TransactGetItems", TransactGetItems},
    {"TransactWriteItems", TransactWriteItems},
    {"ExecuteStatement", ExecuteStatement, Wording::kOlder, /*may_wait=*/true},
    {"BatchExecuteStatement", BatchExecuteStatement},
    {"ExecuteTransaction", ExecuteTransaction},
    {"CreateTable", CreateTable},
    {"DescribeTable", DescribeTable, Wording::kOlder, /*may_wait=*/true},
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
    {"CreateBackup", CreateBackup, Wording::kOlder, /*may_wait=*/true},
    {"DescribeBackup", DescribeBackup},
    {"DeleteBackup", DeleteBackup},
    {"ListBackups", ListBackups},
    {"RestoreTableFromBackup", RestoreTableFromBackup},
    {"RestoreTableToPointInTime", RestoreTableToPointInTime},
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
  // By their names in the store. All that they hold besides can be forgotten with the data.
  std::map<std::string, Account, std::less<>> accounts;
  const std::string shared_name = StoreNameOf("");
  ExpressionCache expressions;
  JsonParser parser;
};

bool HasOperationNamed(std::string_view name) {
  return std::ranges::any_of(kOperations, [name](const Operation& operation) {
    return operation.handler != nullptr && absl::EqualsIgnoreCase(Absl(operation.name), Absl(name));
  });
}

Service::Service(store::Store& store, store::Clock& clock, Observer* observer, Options options)
    : store_(store), clock_(clock), observer_(observer), options_(options), state_(new State) {
  store.AddListener([this](std::string_view name) {
    name.empty() ? state_->accounts.clear() : void(state_->accounts.erase(std::string(name)));
  });
}

Service::~Service() = default;

int Service::Handle(std::string_view target, const Caller& caller, std::string& body,
                    std::string& reply, Attempts& attempts) {
  if (attempts.count == 0) ++request_count_;
  const absl::Status outcome = Dispatch(OperationIn(target), caller, body, reply, attempts);
  if (outcome.ok()) return 200;
  const errors::Kind kind = errors::KindOf(outcome);
  if (kind == errors::Kind::kIndexAwaited) return kMustWait;
  WriteError(outcome, reply);
  return kind == errors::Kind::kInternal ? 500 : kind == errors::Kind::kUnavailable ? 503 : 400;
}

absl::Status Service::Run(std::string_view operation, std::string body) {
  std::string reply;
  Attempts attempts;
  return Dispatch(operation, {.observed = false}, body, reply, attempts);
}

absl::StatusOr<Account*> Service::AccountOf(const Caller& caller) {
  const bool isolated = (options_.isolate_access_keys || IsWorker(caller.access_key)) &&
                        caller.observed && !caller.access_key.empty();
  const std::string own_name = isolated ? StoreNameOf(caller.access_key) : "";
  const std::string& name = isolated ? own_name : state_->shared_name;
  if (const auto known = state_->accounts.find(name); known != state_->accounts.end())
    return &known->second;
  if (isolated && !store_.databases().contains(name)) {
    if (state_->accounts.size() >= limits::kAccounts)
      return errors::kTooManyAccounts(limits::kAccounts);
    RETURN_IF_ERROR(
        store_.Replace({{name, AsOwnAccount(AccountIn(store_.databases(), caller.access_key))}}));
  }
  return &state_->accounts.emplace(name, Account{Catalogue(store_, name, observer_)}).first->second;
}

absl::Status Service::Dispatch(std::string_view name, const Caller& caller, std::string& body,
                               std::string& reply, Attempts& attempts) {
  const auto* operation = std::ranges::find(kOperations, name, &Operation::name);
  if (operation == kOperations.end()) return errors::kUnknownOperation();
  if (operation->handler == nullptr) return errors::kUnsupportedOperation(name);
  std::string copy = operation->may_wait ? body : "";
  const absl::Cleanup release = [this] { state_->parser.Clear(); };
  ASSIGN_OR_RETURN(const Json request,
                   state_->parser.ParseObject(operation->may_wait ? copy : body));

  ASSIGN_OR_RETURN(Account* const account, AccountOf(caller));
  state_->expressions.Trim();
  Context context{.account = *account,
                  .expressions = state_->expressions,
                  .observer = caller.observed ? observer_ : nullptr,
                  .operation = operation->name,
                  .region = RegionOf(caller),
                  .host = caller.host,
                  .now = clock_.Now(),
                  .wording = operation->wording,
                  .throttles = options_.enforce_throughput && caller.observed};
  const bool faulty = faults_ != nullptr && faults_->any();
  account->catalogue.RememberWritesAt(
      faulty && faults_->Has(Fault::kLag) ? std::optional(context.now) : std::nullopt);
  if (++attempts.count == 1 && faulty && caller.observed) {
    RETURN_IF_ERROR(InjectFaults(*faults_, caller.access_key, request, operation->name, attempts));
  }
  context.most_items = attempts.most_items;
  context.index_lag = attempts.index_lag;

  Problems problems;
  JsonWriter out(reply);
  absl::Status outcome = operation->handler(context, Input(request, problems), out.BeginObject());
  out.EndObject();
  outcome.Update(context.throttled);
  if (!outcome.ok() && operation->wording == Wording::kEnveloped &&
      errors::KindOf(outcome) == errors::Kind::kParameter) {
    return errors::kOneViolation(View(outcome.message()));
  }
  return outcome;
}

}  // namespace dowser::dynamodb

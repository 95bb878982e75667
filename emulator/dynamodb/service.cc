#include "emulator/dynamodb/service.h"

#include <map>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "base/status_macros.h"
#include "base/views.h"
#include "emulator/dynamodb/accounts.h"
#include "emulator/dynamodb/engine/context.h"
#include "emulator/dynamodb/engine/inject_faults.h"
#include "emulator/dynamodb/engine/writes.h"
#include "emulator/dynamodb/errors.h"
#include "emulator/dynamodb/operations/operation_table.h"

namespace dowser::dynamodb {
namespace {

// Empty if the target is of another service.
std::string_view OperationIn(std::string_view target) {
  for (const std::string_view prefix : {"DynamoDB_20120810.", "DynamoDBStreams_20120810."}) {
    if (target.starts_with(prefix)) return target.substr(prefix.size());
  }
  return "";
}

// The region goes into ARNs, so it must not hold their separators.
std::string_view RegionOf(const Caller& caller) {
  if (caller.region.empty() || !IsResourceName(caller.region)) return "us-east-1";
  return caller.region;
}

Service::Answer ErrorAnswer(const absl::Status& error) {
  const errors::Kind kind = errors::KindOf(error);
  Service::Answer answer{.status = 400};
  if (kind == errors::Kind::kInternal) answer.status = 500;
  if (kind == errors::Kind::kUnavailable) answer.status = 503;
  JsonWriter out(answer.body);
  out.BeginObject().Key("__type").String(errors::TypeName(kind));
  if (!error.message().empty()) out.Key(errors::MessageMember(kind)).String(View(error.message()));
  out.Raw(errors::MembersOf(error)).EndObject();
  return answer;
}

}  // namespace

struct Service::State {
  // By their names in the store. All that they hold besides can be forgotten with the data.
  std::map<std::string, Account, std::less<>> accounts;
  const std::string shared_name = StoreNameOf("");
  ExpressionCache expressions;
  JsonParser parser;
};

// What a request that must wait keeps for its next attempt.
struct Service::Attempts {
  int count = 0;
  Hindrance hindrance;  // As fault rules decided at the first.
};

class Service::ParkedRead final : public ParkedRequest {
 public:
  ParkedRead(Service& service, Caller caller, const Operation& operation, std::string body,
             const Attempts& attempts, Reply reply)
      : service_(service),
        caller_(std::move(caller)),
        operation_(operation),
        body_(std::move(body)),
        attempts_(attempts),
        reply_(std::move(reply)) {}

  std::optional<Wait> Retry() override {
    std::optional<Answer> answer = service_.Attempt(caller_, operation_, body_, attempts_);
    if (!answer) return Wait{Awaited::kBackground};
    reply_(*std::move(answer));
    return std::nullopt;
  }

 private:
  Service& service_;
  const Caller caller_;
  const Operation& operation_;
  std::string body_;
  Attempts attempts_;
  const Reply reply_;
};

Service::Service(const Surroundings& surroundings, Options options)
    : around_(surroundings), options_(options), state_(new State) {
  around_.store.AddListener([this](const store::Store::Replacement& replacement) {
    if (replacement.database.empty()) state_->accounts.clear();
    state_->accounts.erase(std::string(replacement.database));
  });
}

Service::~Service() = default;

Pending Service::Handle(const Caller& caller, std::string_view target, std::string& body,
                        Reply reply) {
  ++request_count_;
  const absl::StatusOr<const Operation*> operation = FindOperation(OperationIn(target));
  Attempts attempts;
  std::optional<Answer> answer = operation.ok() ? Attempt(caller, **operation, body, attempts)
                                                : ErrorAnswer(operation.status());
  if (answer) {
    reply(*std::move(answer));
    return nullptr;
  }
  return around_.waiting_room.Park(
      std::make_shared<ParkedRead>(*this, caller, **operation, std::move(body), attempts,
                                   std::move(reply)),
      {Awaited::kBackground});
}

absl::Status Service::Run(const Caller& caller, std::string_view operation, Json request) {
  std::string reply;
  Attempts attempts;
  return Dispatch(caller, **FindOperation(operation), request, reply, attempts);
}

absl::Status Service::PutItem(const Caller& caller, std::string_view table, Json item) {
  RETURN_IF_ERROR(item.Expect(Json::Kind::kObject));
  ASSIGN_OR_RETURN(Account* const account, AccountOf(caller));
  Context context = ContextFor(caller, **FindOperation("PutItem"), *account);
  Write write{.table_name = table};
  ASSIGN_OR_RETURN(write.item, context.values.ReadItem(item));
  RETURN_IF_ERROR(Locate(context, write));
  RETURN_IF_ERROR(Prepare(context, write));
  return Commit(context, {&write, 1});
}

absl::Status Service::ClockMoved(absl::Duration by) {
  std::vector<std::string> accounts = IsolatedKeys(around_.store.databases());
  accounts.emplace_back();
  for (const std::string& account : accounts) {
    Caller caller = InternalCaller();
    caller.account = account;
    RETURN_IF_ERROR(RemoveExpired(caller, by));
  }
  return absl::OkStatus();
}

absl::Status Service::RemoveExpired(const Caller& caller, std::optional<absl::Duration> leap) {
  // Looking must not give an access key tables of its own.
  if (!around_.store.databases().contains(StoreNameOf(caller.account))) return absl::OkStatus();
  ASSIGN_OR_RETURN(Account* const account, AccountOf(caller));
  // A copy, as removing items changes the store.
  const store::Records names = account->catalogue.names();
  for (auto name = names.Seek(""); name.valid(); name.Next()) {
    ASSIGN_OR_RETURN(const Table* table, account->catalogue.Find(name->key()));
    if (table->expiry_attribute.empty()) continue;
    Context context = ContextFor(caller, **FindOperation("DescribeTable"), *account);
    RETURN_IF_ERROR(context.OpenTable(name->key()).status());
    if (!leap) continue;
    RETURN_IF_ERROR(context.Expire(
        *table, AllExpired(account->catalogue, *table, context.now - *leap, context.now)));
  }
  return absl::OkStatus();
}

std::optional<Service::Answer> Service::Attempt(const Caller& caller, const Operation& operation,
                                                std::string& body, Attempts& attempts) {
  std::string copy = operation.may_wait ? body : "";
  const absl::Cleanup release = [this] { state_->parser.Clear(); };
  const absl::StatusOr<Json> request = state_->parser.ParseObject(operation.may_wait ? copy : body);
  if (!request.ok()) return ErrorAnswer(request.status());
  Answer answer;
  const absl::Status outcome = Dispatch(caller, operation, *request, answer.body, attempts);
  if (outcome.ok()) return answer;
  if (errors::KindOf(outcome) == errors::Kind::kIndexAwaited) return std::nullopt;
  return ErrorAnswer(outcome);
}

absl::StatusOr<Account*> Service::AccountOf(const Caller& caller) {
  store::Store& store = around_.store;
  const bool shared = caller.account.empty();
  const std::string own_name = shared ? "" : StoreNameOf(caller.account);
  const std::string& name = shared ? state_->shared_name : own_name;
  if (const auto known = state_->accounts.find(name); known != state_->accounts.end())
    return &known->second;
  if (!shared && !store.databases().contains(name)) {
    if (state_->accounts.size() >= limits::kAccounts)
      return errors::kTooManyAccounts(limits::kAccounts);
    RETURN_IF_ERROR(
        store.Replace({{name, AsOwnAccount(AccountIn(store.databases(), caller.account))}}));
  }
  return &state_->accounts.emplace(name, Account{Catalogue(store, name, around_.observer)})
              .first->second;
}

Context Service::ContextFor(const Caller& caller, const Operation& operation, Account& account) {
  const absl::Time now = around_.clock.Now();
  const bool lags = around_.faults != nullptr && around_.faults->Has(Fault::kLag);
  account.catalogue.RememberWritesAt(lags ? std::optional(now) : std::nullopt);
  state_->expressions.Trim();
  return {.account = account,
          .expressions = state_->expressions,
          .observer = caller.observed ? around_.observer : nullptr,
          .operation = operation.name,
          .region = RegionOf(caller),
          .host = caller.host,
          .now = now,
          .real_now = now - around_.clock.advanced(),
          .options = options_,
          .wording = operation.wording,
          .throttles = options_.enforce_throughput && caller.meets_faults,
          .origin = around_.tests == nullptr
                        ? Origin()
                        : around_.tests->Complete(caller.origin, caller.access_key)};
}

absl::Status Service::Dispatch(const Caller& caller, const Operation& operation, Json request,
                               std::string& reply, Attempts& attempts) {
  ASSIGN_OR_RETURN(Account* const account, AccountOf(caller));
  Context context = ContextFor(caller, operation, *account);
  if (options_.log_requests && caller.observed) context.line.emplace();
  absl::Status outcome = Perform(caller, operation, request, reply, attempts, context);
  if (context.line && errors::KindOf(outcome) != errors::Kind::kIndexAwaited)
    context.PrintLine(outcome);
  return outcome;
}

absl::Status Service::Perform(const Caller& caller, const Operation& operation, Json request,
                              std::string& reply, Attempts& attempts, Context& context) const {
  Faults* const faults = around_.faults;
  ++attempts.count;
  if (attempts.count == 1 && caller.meets_faults && faults != nullptr && faults->any()) {
    ASSIGN_OR_RETURN(attempts.hindrance,
                     InjectFaults(*faults, caller.access_key, request, operation.name));
  }
  context.most_items = attempts.hindrance.most_items;
  context.lag = attempts.hindrance.lag;

  Problems problems;
  JsonWriter out(reply);
  absl::Status outcome = operation.handler(context, Input(request, problems), out.BeginObject());
  out.EndObject();
  outcome.Update(context.throttled);
  if (!outcome.ok() && operation.wording == Wording::kEnveloped &&
      errors::KindOf(outcome) == errors::Kind::kParameter) {
    return errors::kOneViolation(View(outcome.message()));
  }
  return outcome;
}

}  // namespace dowser::dynamodb

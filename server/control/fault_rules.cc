#include "server/control/fault_rules.h"

#include <algorithm>
#include <array>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/limits.h"
#include "base/status_macros.h"
#include "base/views.h"
#include "emulator/datastore/methods/method_table.h"
#include "emulator/dynamodb/operations/operation_table.h"

namespace dowser::server {
namespace {

struct FaultKind {
  const char* name;
  Fault fault;
  std::optional<Api> api;
  const char* operations = "";  // Where it can occur; empty for everywhere.
};

// In the order of the enum.
constexpr std::array kFaultKinds = {
    FaultKind{"contention",
              Fault::kContention,
              {},
              "Commit PutItem UpdateItem DeleteItem TransactGetItems TransactWriteItems "
              "ExecuteTransaction"},
    FaultKind{"unavailable", Fault::kUnavailable},
    FaultKind{"throttle", Fault::kThrottle},
    FaultKind{"latency", Fault::kLatency},
    FaultKind{"unprocessed", Fault::kUnprocessed, Api::kDynamoDb, "BatchGetItem BatchWriteItem"},
    FaultKind{"deferred", Fault::kDeferred, Api::kDatastore, "Lookup"},
    FaultKind{"short-batch", Fault::kShortBatch, {}, "RunQuery Query Scan"},
    FaultKind{"lag", Fault::kLag, Api::kDynamoDb, "Query Scan ExecuteStatement"},
};

struct ApiWords {
  Api api;
  const char* name;
  const char* subject;
  const char* tenant;
  bool (*has_operation)(std::string_view);
};

constexpr std::array kApiWords = {
    ApiWords{Api::kDatastore, "datastore", "kind", "project", datastore::HasMethodNamed},
    ApiWords{Api::kDynamoDb, "dynamodb", "table", "access_key", dynamodb::HasOperationNamed},
};

constexpr double kLongestMilliseconds = 3'600'000;

bool TakesTime(Fault fault) { return fault == Fault::kLatency || fault == Fault::kLag; }
bool TakesSize(Fault fault) {
  return fault == Fault::kUnprocessed || fault == Fault::kDeferred || fault == Fault::kShortBatch;
}

// Names are matched exactly, so a stray space would keep a rule from ever firing.
std::string ReadExactName(Arguments& arguments, const char* member) {
  std::string name = arguments.Text(member);
  if (absl::StripAsciiWhitespace(name).size() != name.size()) {
    arguments.Fail(absl::StrFormat("\"%s\" must not begin or end with a space.", member));
  }
  return name;
}

// Reads what narrows the rule to some requests. Each of these belongs to one API.
void ReadTarget(Arguments& arguments, FaultRule& rule) {
  const std::string api = arguments.Text("api");
  rule.operation = arguments.Text("operation");
  bool api_known = api.empty();
  bool operation_known = rule.operation.empty();
  for (const ApiWords& words : kApiWords) {
    const std::string subject = ReadExactName(arguments, words.subject);
    const std::string tenant = ReadExactName(arguments, words.tenant);
    const bool has_operation = words.has_operation(rule.operation);
    api_known |= api == words.name;
    operation_known |= has_operation;
    if (api != words.name && subject.empty() && tenant.empty() && !has_operation) continue;
    if (rule.api.value_or(words.api) != words.api)
      arguments.Fail("The rule mixes Datastore with DynamoDB.");
    rule.api = words.api;
    rule.subject = subject;
    rule.tenant = tenant;
  }
  if (!api_known) arguments.Fail("\"api\" must be datastore or dynamodb.");
  if (!operation_known)
    arguments.Fail(absl::StrFormat("Neither API has the operation \"%s\".", rule.operation));
}

bool CanOccurIn(const FaultKind& kind, const std::string& operation) {
  const std::vector<absl::string_view> possible =
      absl::StrSplit(kind.operations, ' ', absl::SkipEmpty());
  return operation.empty() || possible.empty() ||
         std::ranges::any_of(possible, [&](absl::string_view name) {
           return absl::EqualsIgnoreCase(name, operation);
         });
}

absl::StatusOr<FaultRule> ReadFaultRule(Arguments& arguments) {
  const auto* kind = std::ranges::find(kFaultKinds, arguments.Text("fault"), &FaultKind::name);
  if (kind == kFaultKinds.end()) {
    const auto name = [](std::string* out, const FaultKind& known) { *out += known.name; };
    arguments.Fail("\"fault\" must be one of " + absl::StrJoin(kFaultKinds, ", ", name) + ".");
    return arguments.Check();
  }
  FaultRule rule{.fault = kind->fault, .api = kind->api};
  ReadTarget(arguments, rule);
  if (!CanOccurIn(*kind, rule.operation)) {
    arguments.Fail(
        absl::StrFormat("The fault %s occurs only in: %s.", kind->name, kind->operations));
  }
  rule.count = arguments.Integer("count", 1);
  rule.probability = arguments.Number("probability", 0, 1).value_or(1);
  if (rule.probability == 0) arguments.Fail("\"probability\" must be above 0.");
  rule.seed = arguments.Integer("seed", 0).value_or(0);
  if (TakesSize(rule.fault)) rule.size = static_cast<int>(arguments.Integer("size", 1).value_or(1));
  if (TakesTime(rule.fault)) {
    const std::optional<double> milliseconds =
        arguments.Number("milliseconds", 0, kLongestMilliseconds);
    if (!milliseconds)
      arguments.Fail(absl::StrFormat("The fault %s needs \"milliseconds\".", kind->name));
    rule.duration = absl::Milliseconds(milliseconds.value_or(0));
  }
  RETURN_IF_ERROR(arguments.Check());
  return rule;
}

}  // namespace

absl::Status AddFaultRule(Arguments& arguments, Faults& faults) {
  const std::string worker = arguments.Text("worker");
  ASSIGN_OR_RETURN(const FaultRule rule, ReadFaultRule(arguments));
  if (faults.rules().size() >= limits::kFaultRules) {
    return absl::ResourceExhaustedError(
        absl::StrFormat("There are %d fault rules already.", limits::kFaultRules));
  }
  if (worker.empty()) {
    faults.Add(rule);
    return absl::OkStatus();
  }
  if (!rule.tenant.empty())
    return absl::InvalidArgumentError("A worker's rule names no project or access key.");
  for (const ApiWords& words : kApiWords) {
    if (rule.api.value_or(words.api) != words.api) continue;
    FaultRule own = rule;
    own.api = words.api;
    own.tenant = worker;
    faults.Add(std::move(own));
  }
  return absl::OkStatus();
}

JsonText RuleJson(const FaultRule& rule) {
  JsonText::Members members = {{"fault", kFaultKinds[static_cast<size_t>(rule.fault)].name}};
  if (rule.api) {
    const ApiWords& words = kApiWords[static_cast<size_t>(*rule.api)];
    members.emplace_back("api", words.name);
    if (!rule.subject.empty()) members.emplace_back(words.subject, rule.subject);
    if (!rule.tenant.empty()) members.emplace_back(words.tenant, rule.tenant);
  }
  if (!rule.operation.empty()) members.emplace_back("operation", rule.operation);
  if (rule.count) members.emplace_back("count", *rule.count);
  if (rule.probability < 1)
    members.insert(members.end(), {{"probability", rule.probability}, {"seed", rule.seed}});
  if (TakesSize(rule.fault)) members.emplace_back("size", rule.size);
  if (TakesTime(rule.fault))
    members.emplace_back("milliseconds", absl::ToDoubleMilliseconds(rule.duration));
  members.emplace_back("fired", rule.fired);
  members.emplace_back("id", rule.id);
  return JsonText::Object(members);
}

}  // namespace dowser::server

#include "web/control_routes.h"

#include <utility>

#include "absl/strings/str_format.h"
#include "base/json_text.h"
#include "base/limits.h"
#include "base/status_macros.h"
#include "base/utf8.h"
#include "emulator/dynamodb/accounts.h"
#include "web/arguments.h"
#include "web/codecs.h"
#include "web/datastore_routes.h"
#include "web/fault_rules.h"

namespace dowser::web {
namespace {

constexpr double kLongestAdvanceSeconds = 100 * 366 * 86'400.0;  // In all.

struct ControlCall {
  Controls& controls;
  const HttpRequest& request;
  std::string name;  // What stands for the "*" of its path.

  Arguments arguments() const { return Arguments(request.body, request.query); }
};

using ControlAnswer = absl::StatusOr<HttpResponse>;

ControlAnswer JsonAnswer(absl::StatusOr<std::string> json) {
  if (!json.ok()) return json.status();
  return HttpResponse{.content_type = "application/json; charset=utf-8", .body = *std::move(json)};
}

ControlAnswer JsonAnswer(const JsonText::Members& members) {
  return JsonAnswer(JsonText::Object(members).text());
}

ControlAnswer Done(const absl::Status& outcome) {
  RETURN_IF_ERROR(outcome);
  return JsonAnswer(JsonText::Members());
}

std::string Rfc3339(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E6SZ", time, absl::UTCTimeZone());
}

std::string AccessKey(const ControlCall& call, Arguments& arguments, const std::string& name) {
  std::string key = arguments.Text(name);
  if (!key.empty() && !call.controls.isolates_access_keys() && !IsWorker(key)) {
    arguments.Fail(
        "All access keys share one set of tables, unless Dowser is started with "
        "--isolate-access-keys.");
  }
  return key;
}

// Whose data to replace, and with whose.
absl::StatusOr<std::pair<Tenant, Tenant>> TenantsOf(const ControlCall& call) {
  Arguments arguments = call.arguments();
  Tenant into{arguments.Text("project"), AccessKey(call, arguments, "access_key")};
  Tenant from{arguments.Text("from_project"), AccessKey(call, arguments, "from_access_key")};
  RETURN_IF_ERROR(arguments.Check());
  return std::pair(std::move(into), std::move(from));
}

ControlAnswer Health(const ControlCall& call) {
  if (!call.controls.replaces_dynamodb_local()) return TextResponse(200, "Ok");
  // Probes written for it wait for 400, and jest-dynamodb's keeps Node alive until it is hung up
  // on.
  HttpResponse response = TextResponse(400, "Ok");
  response.closes = true;
  return response;
}

ControlAnswer Reset(const ControlCall& call) {
  if (!call.controls.may_reset()) {
    return TextResponse(
        409, "A reset would erase the data in --data-dir. To allow that, give --allow-reset.");
  }
  ASSIGN_OR_RETURN(const auto tenants, TenantsOf(call));
  RETURN_IF_ERROR(call.controls.checkpoints().Reset(tenants.first, tenants.second));
  return TextResponse(200, "Resetting...");
}

// Every acknowledged write is already where it will be kept.
ControlAnswer Persist(const ControlCall&) { return TextResponse(200, "Persisting..."); }

ControlAnswer Shutdown(const ControlCall& call) {
  call.controls.Shutdown();
  return TextResponse(200, "Shutting down...");
}

ControlAnswer Report(const ControlCall& call) { return JsonAnswer(call.controls.Report()); }
ControlAnswer Shapes(const ControlCall& call) { return JsonAnswer(call.controls.Shapes()); }

ControlAnswer ListCheckpoints(const ControlCall& call) {
  const auto describe = [](const auto& entry) {
    return JsonText::Object({{"name", entry.first}, {"created", Rfc3339(entry.second.created)}});
  };
  return JsonAnswer(JsonText::Members{
      {"checkpoints", JsonText::Array(call.controls.checkpoints().all(), describe)}});
}

ControlAnswer SaveCheckpoint(const ControlCall& call) {
  RETURN_IF_ERROR(call.arguments().Check());
  return Done(call.controls.checkpoints().Save(call.name, call.controls.clock().Now()));
}

ControlAnswer DropCheckpoint(const ControlCall& call) {
  return Done(call.controls.checkpoints().Drop(call.name));
}

ControlAnswer RestoreCheckpoint(const ControlCall& call) {
  ASSIGN_OR_RETURN(const auto tenants, TenantsOf(call));
  return Done(call.controls.checkpoints().Restore(call.name, tenants.first, tenants.second));
}

ControlAnswer ReadClock(const ControlCall& call) {
  const store::Clock& clock = call.controls.clock();
  return JsonAnswer(
      JsonText::Members{{"now", Rfc3339(clock.Now())},
                        {"advanced_seconds", absl::ToDoubleSeconds(clock.advanced())}});
}

ControlAnswer AdvanceClock(const ControlCall& call) {
  Arguments arguments = call.arguments();
  const double most =
      kLongestAdvanceSeconds - absl::ToDoubleSeconds(call.controls.clock().advanced());
  const std::optional<double> seconds = arguments.Number("advance_seconds", 0, most);
  if (!seconds) arguments.Fail("\"advance_seconds\" is required.");
  RETURN_IF_ERROR(arguments.Check());
  call.controls.AdvanceClock(absl::Seconds(*seconds));
  return ReadClock(call);
}

ControlAnswer ListFaults(const ControlCall& call) {
  return JsonAnswer(
      JsonText::Members{{"faults", JsonText::Array(call.controls.faults().rules(), ToJson)}});
}

ControlAnswer AddFault(const ControlCall& call) {
  ASSIGN_OR_RETURN(FaultRule rule, ParseFaultRule(call.request.body));
  if (call.controls.faults().rules().size() == limits::kFaultRules) {
    return absl::ResourceExhaustedError(
        absl::StrFormat("There are %d fault rules already.", limits::kFaultRules));
  }
  call.controls.faults().Add(std::move(rule));
  return ListFaults(call);
}

// All rules, or those of one project or access key.
ControlAnswer ClearFaults(const ControlCall& call) {
  Arguments arguments = call.arguments();
  const Tenant tenant{arguments.Text("project"), arguments.Text("access_key")};
  RETURN_IF_ERROR(arguments.Check());
  call.controls.faults().RemoveIf([&tenant](const FaultRule& rule) {
    const std::string& name = rule.api == Api::kDatastore ? tenant.project : tenant.access_key;
    return tenant.empty() || (!name.empty() && rule.tenant == name);
  });
  return ListFaults(call);
}

persistence::Transfer TransferOf(const ControlCall& call, Arguments& arguments) {
  persistence::Transfer transfer{.path = arguments.Text("path"),
                                 .entities = {arguments.Text("project")},
                                 .table = arguments.Text("table"),
                                 .access_key = AccessKey(call, arguments, "access_key")};
  if (transfer.path.empty()) arguments.Fail("\"path\" is required.");
  return transfer;
}

ControlAnswer MovedAnswer(const absl::StatusOr<persistence::Moved>& moved) {
  if (!moved.ok()) return moved.status();
  return JsonAnswer(JsonText::Members{
      {"entities", moved->entities}, {"tables", moved->tables}, {"items", moved->items}});
}

ControlAnswer Import(const ControlCall& call) {
  Arguments arguments = call.arguments();
  persistence::Transfer transfer = TransferOf(call, arguments);
  RETURN_IF_ERROR(arguments.Check());
  return MovedAnswer(call.controls.Import(std::move(transfer)));
}

ControlAnswer Export(const ControlCall& call) {
  Arguments arguments = call.arguments();
  persistence::Transfer transfer = TransferOf(call, arguments);
  const std::string format_name = arguments.Text("format");
  RETURN_IF_ERROR(arguments.Check());
  ASSIGN_OR_RETURN(const persistence::ExportFormat format,
                   persistence::ChooseFormat(format_name, transfer.path));
  return MovedAnswer(call.controls.Export(std::move(transfer), format));
}

// The two calls of Google's Firestore emulator, which exports into a new folder inside the given
// one.
ControlAnswer TransferAsFirestore(const ControlCall& call) {
  Arguments arguments = call.arguments();
  persistence::Transfer transfer{.path = arguments.Text("export_directory"),
                                 .entities = {call.name}};
  arguments.Text("database");
  const std::string name = arguments.Text("export_name");
  if (transfer.path.empty()) arguments.Fail("\"export_directory\" is required.");
  RETURN_IF_ERROR(arguments.Check());
  if (call.request.path.ends_with(":import"))
    return Done(call.controls.Import(std::move(transfer)).status());
  transfer.path /= name.empty() ? persistence::NameForExportNow() : name;
  return Done(
      call.controls.Export(std::move(transfer), persistence::ExportFormat::kDatastore).status());
}

struct ControlRoute {
  std::string_view method;
  std::string_view path;  // A "*" stands for a name without slashes.
  ControlAnswer (*serve)(const ControlCall&);
};

constexpr ControlRoute kControlRoutes[] = {
    {"GET", "/", Health},
    {"POST", "/reset", Reset},
    {"POST", "/persist", Persist},
    {"POST", "/shutdown", Shutdown},
    {"POST", "/emulator/v1/projects/*:export", TransferAsFirestore},
    {"POST", "/emulator/v1/projects/*:import", TransferAsFirestore},
    {"GET", "/_dowser/api/report", Report},
    {"GET", "/_dowser/api/shapes", Shapes},
    {"GET", "/_dowser/api/checkpoints", ListCheckpoints},
    {"PUT", "/_dowser/api/checkpoints/*", SaveCheckpoint},
    {"DELETE", "/_dowser/api/checkpoints/*", DropCheckpoint},
    {"POST", "/_dowser/api/checkpoints/*/restore", RestoreCheckpoint},
    {"GET", "/_dowser/api/clock", ReadClock},
    {"POST", "/_dowser/api/clock", AdvanceClock},
    {"GET", "/_dowser/api/faults", ListFaults},
    {"POST", "/_dowser/api/faults", AddFault},
    {"DELETE", "/_dowser/api/faults", ClearFaults},
    {"POST", "/_dowser/api/import", Import},
    {"POST", "/_dowser/api/export", Export},
};

// What stands for the pattern's "*", if the path fits it.
std::optional<std::string> MatchPath(std::string_view pattern, std::string_view path) {
  const size_t star = pattern.find('*');
  if (star == std::string_view::npos)
    return pattern == path ? std::optional<std::string>("") : std::nullopt;
  if (path.size() < pattern.size() || !path.starts_with(pattern.substr(0, star)) ||
      !path.ends_with(pattern.substr(star + 1))) {
    return std::nullopt;
  }
  const std::string_view encoded = path.substr(star, path.size() - pattern.size() + 1);
  std::string name = PercentDecoded(encoded);
  if (encoded.find('/') != std::string_view::npos || !IsUtf8(name)) return std::nullopt;
  return name;
}

}  // namespace

HttpResponse ServeControls(Controls& controls, const HttpRequest& request) {
  const std::string_view method = request.method == "HEAD" ? "GET" : request.method;
  std::string allowed;
  for (const ControlRoute& route : kControlRoutes) {
    std::optional<std::string> name = MatchPath(route.path, request.path);
    if (!name) continue;
    if (route.method == method) {
      ControlAnswer answer = route.serve({controls, request, *std::move(name)});
      return answer.ok() ? *std::move(answer) : JsonError(answer.status());
    }
    allowed.append(allowed.empty() ? "" : ", ").append(route.method);
  }
  if (allowed.empty()) return TextResponse(404, "Not Found");
  HttpResponse response = TextResponse(405, "Method Not Allowed");
  response.AddHeader("Allow", allowed);
  return response;
}

}  // namespace dowser::web

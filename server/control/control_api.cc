#include "server/control/control_api.h"

#include <optional>
#include <string>
#include <utility>

#include "base/short_text.h"
#include "base/utf8.h"
#include "server/control/calls.h"
#include "web/codecs.h"
#include "web/datastore_routes.h"

namespace dowser::server {
namespace {

enum class Body { kArguments, kOwnForm };

struct ControlRoute {
  std::string_view method;
  std::string_view path;  // A "*" stands for a name without slashes.
  calls::Handler* serve;
  Body body = Body::kArguments;
  size_t star = path.find('*');
};

constexpr ControlRoute kControlRoutes[] = {
    {"GET", "/", calls::Health},
    {"POST", "/reset", calls::Reset},
    {"POST", "/persist", calls::Persist},
    {"POST", "/shutdown", calls::Shutdown},
    {"GET", "/quit", calls::Quit},
    {"PATCH", "/v1/config", calls::Configure, Body::kOwnForm},
    {"POST", "/emulator/v1/projects/*:export", calls::ExportAsFirestore},
    {"POST", "/emulator/v1/projects/*:import", calls::ImportAsFirestore},
    {"GET", "/_dowser/api/checkpoints", calls::ListCheckpoints},
    {"PUT", "/_dowser/api/checkpoints/*", calls::SaveCheckpoint},
    {"DELETE", "/_dowser/api/checkpoints/*", calls::DropCheckpoint},
    {"POST", "/_dowser/api/checkpoints/*/restore", calls::RestoreCheckpoint},
    {"POST", "/_dowser/api/runs", calls::BeginRun},
    {"GET", "/_dowser/api/workers", calls::ListWorkers},
    {"POST", "/_dowser/api/workers", calls::StartWorker},
    {"DELETE", "/_dowser/api/workers/*", calls::ReleaseWorker},
    {"POST", "/_dowser/api/test", calls::NamePresentTest},
    {"POST", "/_dowser/api/tests-run", calls::NoteTestsRan},
    {"GET", "/_dowser/api/clock", calls::ReadClock},
    {"POST", "/_dowser/api/clock", calls::AdvanceClock},
    {"GET", "/_dowser/api/faults", calls::ListFaults},
    {"POST", "/_dowser/api/faults", calls::AddFault},
    {"DELETE", "/_dowser/api/faults", calls::ClearFaults},
    {"DELETE", "/_dowser/api/faults/*", calls::RemoveFault},
    {"GET", "/_dowser/api/tasks", calls::ListTasks},
    {"POST", "/_dowser/api/import", calls::Import},
    {"POST", "/_dowser/api/export", calls::Export},
    {"GET", "/_dowser/api/report", calls::Report},
    {"GET", "/_dowser/api/shapes", calls::Shapes},
    {"GET", "/_dowser/api/patterns", calls::Patterns},
    {"GET", "/_dowser/api/indexes", calls::Indexes},
    {"GET", "/_dowser/api/explain", calls::Explain},
    {"GET", "/_dowser/api/suggestion", calls::Suggestion},
    {"POST", "/_dowser/api/suggestion", calls::ApplySuggestion},
    {"POST", "/_dowser/api/silences", calls::AddSilence},
    {"POST", "/_dowser/api/scan", calls::ScanSource},
    {"GET", "/_dowser/api/catalogue", calls::Catalogue},
    {"POST", "/_dowser/api/entries", calls::IndexEntries, Body::kOwnForm},
    {"GET", "/_dowser/api/heaviest", calls::HeaviestEntity},
    {"GET", "/_dowser/api/spread", calls::KeySpread},
};

// What stands for the route's "*", if the path fits it.
std::optional<std::string> MatchPath(const ControlRoute& route, std::string_view path) {
  const std::string_view pattern = route.path;
  const size_t star = route.star;
  if (star == std::string_view::npos)
    return IsSameName(pattern, path) ? std::optional<std::string>("") : std::nullopt;
  if (path.size() < pattern.size() || !path.starts_with(pattern.substr(0, star)) ||
      !path.ends_with(pattern.substr(star + 1))) {
    return std::nullopt;
  }
  const std::string_view encoded = path.substr(star, path.size() - pattern.size() + 1);
  std::string name = web::PercentDecoded(encoded);
  if (encoded.find('/') != std::string_view::npos || !IsUtf8(name)) return std::nullopt;
  return name;
}

web::HttpResponse NoRoute(std::string_view path) {
  std::string allowed;
  for (const ControlRoute& route : kControlRoutes) {
    if (MatchPath(route, path)) allowed.append(allowed.empty() ? "" : ", ").append(route.method);
  }
  if (allowed.empty()) return web::TextResponse(404, "Not Found");
  web::HttpResponse response = web::TextResponse(405, "Method Not Allowed");
  response.AddHeader("Allow", allowed);
  return response;
}

}  // namespace

Pending ServeControlApi(const ControlledParts& parts, web::HttpRequest& request,
                        const web::Respond& respond) {
  const std::string_view method = request.method == "HEAD" ? "GET" : request.method;
  for (const ControlRoute& route : kControlRoutes) {
    if (!IsSameName(route.method, method)) continue;
    std::optional<std::string> name = MatchPath(route, request.path);
    if (!name) continue;
    const std::string_view json =
        route.body == Body::kArguments ? request.body : std::string_view();
    ControlCall call{parts, request, respond, *std::move(name), Arguments(json, request.query)};
    Answer answer = route.serve(call);
    if (!answer.ok()) respond(web::JsonError(answer.status()));
    return std::move(answer).value_or(nullptr);
  }
  respond(NoRoute(request.path));
  return nullptr;
}

}  // namespace dowser::server

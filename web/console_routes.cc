#include "web/console_routes.h"

#include <utility>

#include "base/json_reader.h"
#include "base/status_macros.h"
#include "base/utf8.h"
#include "emulator/datastore/json/json_mapping.h"
#include "web/codecs.h"
#include "web/console_assets.h"
#include "web/datastore_routes.h"

namespace dowser::web {
namespace {

constexpr std::string_view kConsoleRoot = "/_dowser/";

// Trusted Types make the browser refuse any text that a script would have parsed as markup.
constexpr std::string_view kContentPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

struct Asset {
  std::string_view name;
  std::string_view content_type;
  const std::string_view* content;
};

constexpr Asset kAssets[] = {
    {"", "text/html; charset=utf-8", &assets::kPage},
    {"console.js", "text/javascript; charset=utf-8", &assets::kScript},
    {"console.css", "text/css; charset=utf-8", &assets::kStyle},
    {"icon.svg", "image/svg+xml", &assets::kIcon},
};

ConsoleBackend::Json ExplainStatement(ConsoleBackend& backend, HttpRequest& request) {
  const std::string partiql = QueryParameter(request.query, "partiql");
  const std::string gql = QueryParameter(request.query, "gql");
  if (partiql.empty() == gql.empty() || !IsUtf8(partiql + gql)) {
    return absl::InvalidArgumentError("give one statement, in UTF-8, as `gql` or as `partiql`");
  }
  return gql.empty() ? backend.ExplainPartiql(partiql) : backend.ExplainGql(gql);
}

ConsoleBackend::Json GetSuggestion(ConsoleBackend& backend, HttpRequest& request) {
  return backend.Suggestion({.minimal = QueryParameter(request.query, "minimal") == "true",
                             .prune = QueryParameter(request.query, "prune") == "true"});
}

ConsoleBackend::Json ApplySuggestion(ConsoleBackend& backend, HttpRequest& request) {
  rapidjson::Document body;
  RETURN_IF_ERROR(ParseJson("body", 1, request.body, body));
  JsonReader read;
  const datastore::SuggestionOptions options{read.Boolean(body, "minimal"),
                                             read.Boolean(body, "prune")};
  const IndexFileEdit seen{read.String(body, "before"), read.String(body, "after")};
  if (!read.ok() || seen.after.empty()) {
    return absl::InvalidArgumentError(
        "give the `minimal`, `prune`, `before` and `after` of a suggestion");
  }
  RETURN_IF_ERROR(backend.Apply(options, seen));
  return "{}";
}

ConsoleBackend::Json ListIndexEntries(ConsoleBackend& backend, HttpRequest& request) {
  datastore::api::Key key;
  ASSIGN_OR_RETURN(const std::string wire,
                   datastore::JsonToWire(*key.GetDescriptor(), request.body));
  if (!key.ParseFromString(wire)) return absl::InvalidArgumentError("the body is not a key");
  return backend.IndexEntries(key);
}

struct ConsoleCall {
  std::string_view method;
  std::string_view name;
  ConsoleBackend::Json (*serve)(ConsoleBackend&, HttpRequest&);
};

constexpr ConsoleCall kConsoleCalls[] = {
    {"GET", "api/catalogue",
     [](ConsoleBackend& backend, HttpRequest&) { return backend.Catalogue(); }},
    {"GET", "api/indexes", [](ConsoleBackend& backend, HttpRequest&) { return backend.Indexes(); }},
    {"GET", "api/explain", ExplainStatement},
    {"GET", "api/spread",
     [](ConsoleBackend& backend, HttpRequest& request) {
       return backend.KeySpread(QueryParameter(request.query, "table"),
                                QueryParameter(request.query, "index"));
     }},
    {"POST", "api/entries", ListIndexEntries},
    {"GET", "api/suggestion", GetSuggestion},
    {"POST", "api/suggestion", ApplySuggestion},
};

HttpResponse Guarded(std::string_view content_type, std::string body) {
  HttpResponse response{.content_type = content_type, .body = std::move(body)};
  response.AddHeader("Content-Security-Policy", kContentPolicy);
  response.AddHeader("X-Content-Type-Options", "nosniff");
  response.AddHeader("Referrer-Policy", "no-referrer");
  response.AddHeader("Cache-Control", "no-store");
  return response;
}

bool LeadsToConsole(const HttpRequest& request) {
  return request.path == "/_dowser" ||
         (request.path == "/" && request.Header("Accept").starts_with("text/html") &&
          // Java's HttpURLConnection also asks for HTML first, and its health checks want "Ok".
          request.Header("User-Agent").starts_with("Mozilla/"));
}

}  // namespace

std::optional<HttpResponse> ServeConsole(ConsoleBackend& backend, HttpRequest& request) {
  const std::string_view method = request.method == "HEAD" ? "GET" : request.method;
  if (method == "GET" && LeadsToConsole(request)) {
    HttpResponse redirect = TextResponse(302, "Ok");
    redirect.AddHeader("Location", kConsoleRoot);
    return redirect;
  }
  if (!request.path.starts_with(kConsoleRoot)) return std::nullopt;
  const std::string_view name = request.path.substr(kConsoleRoot.size());
  for (const Asset& asset : kAssets) {
    if (method == "GET" && name == asset.name) {
      return Guarded(asset.content_type, std::string(*asset.content));
    }
  }
  for (const ConsoleCall& call : kConsoleCalls) {
    if (method != call.method || name != call.name) continue;
    ConsoleBackend::Json json = call.serve(backend, request);
    if (!json.ok()) return JsonError(json.status());
    return Guarded("application/json; charset=utf-8", *std::move(json));
  }
  return std::nullopt;
}

}  // namespace dowser::web

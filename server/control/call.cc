#include "server/control/call.h"

#include <memory>
#include <utility>

#include "base/status_macros.h"
#include "web/console_page.h"
#include "web/datastore_routes.h"

namespace dowser::server {
namespace {

web::HttpResponse JsonResponse(absl::StatusOr<std::string> json) {
  if (!json.ok()) return web::JsonError(json.status());
  return web::GuardedResponse("application/json; charset=utf-8", *std::move(json));
}

// Waits for another thread to fill in `json`.
struct ParkedComputation final : ParkedRequest {
  using Outcome = std::optional<absl::StatusOr<std::string>>;

  explicit ParkedComputation(web::Respond respond) : respond(std::move(respond)) {}

  std::optional<Wait> Retry() override {
    if (!*json) return Wait{Awaited::kJob};  // Another job has ended.
    respond(JsonResponse(std::move(**json)));
    return std::nullopt;
  }

  const web::Respond respond;
  const std::shared_ptr<Outcome> json = std::make_shared<Outcome>();
};

}  // namespace

Answer ControlCall::Reply(web::HttpResponse response) const {
  respond(std::move(response));
  return nullptr;
}

Answer ControlCall::ReplyText(int status, std::string text) const {
  return Reply(web::TextResponse(status, std::move(text)));
}

Answer ControlCall::ReplyJson(JsonText::ListedMembers members) const {
  return ReplyJsonText(JsonText::Object(members));
}

Answer ControlCall::ReplyJsonText(JsonText json) const {
  return Reply(JsonResponse(std::move(json).text()));
}

Answer ControlCall::ReplyDone(const absl::Status& outcome) const {
  RETURN_IF_ERROR(outcome);
  return ReplyJson({});
}

Answer ControlCall::ReplyComputed(size_t rows, Computation compute) const {
  const store::Background& background = parts.store.background();
  if (!background.TakesOn(rows)) return Reply(JsonResponse(compute()));
  const auto parked = std::make_shared<ParkedComputation>(respond);
  background.Run([compute = std::move(compute), json = parked->json] { *json = compute(); }, [] {});
  return parts.waiting_room.Park(parked, {Awaited::kBackground});
}

Answer ControlCall::ReplyAfterJob(LongWork work) const {
  if (!parts.jobs.has_room()) return Reply(JsonResponse(work(nullptr)));
  const auto parked = std::make_shared<ParkedComputation>(respond);
  parts.jobs.Start([work = std::move(work), json = parked->json](Job& job) { *json = work(&job); });
  return parts.waiting_room.Park(parked, {Awaited::kJob});
}

std::string ControlCall::AccessKey(const std::string& name) {
  std::string key = arguments.Text(name);
  if (!key.empty() && !parts.has_own_tables(key)) {
    arguments.Fail(
        "All access keys share one set of tables, unless Dowser is started with "
        "--isolate-access-keys.");
  }
  return key;
}

std::string Rfc3339(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E6SZ", time, absl::UTCTimeZone());
}

}  // namespace dowser::server

#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "base/json_text.h"
#include "server/control/arguments.h"
#include "server/control/control_api.h"

namespace dowser::server {

// An error, for a call that is still to be answered; otherwise as from a web::Handler.
using Answer = absl::StatusOr<Pending>;

// One call of the control API. Its handler reads the arguments, acts, and returns what one of the
// replies below gives.
struct ControlCall {
  const ControlledParts& parts;
  web::HttpRequest& request;
  const web::Respond& respond;
  std::string name;  // What stands for the "*" of its path.
  Arguments arguments;

  Answer Reply(web::HttpResponse response) const;
  Answer ReplyText(int status, std::string text) const;
  Answer ReplyJson(JsonText::ListedMembers members) const;
  Answer ReplyJsonText(JsonText json) const;
  Answer ReplyDone(const absl::Status& outcome) const;

  // For an answer that takes as long as reading `rows` rows. If that is long, `compute` runs on the
  // second thread, so it must use only what it has captured and what nobody changes.
  using Computation = std::function<absl::StatusOr<std::string>()>;
  Answer ReplyComputed(size_t rows, Computation compute) const;

  // For work that may take long and changes or walks the store. `work` may get no job, and it must
  // not use this object. It gives the answer's JSON.
  using LongWork = std::function<absl::StatusOr<std::string>(Job*)>;
  Answer ReplyAfterJob(LongWork work) const;

  // Reads the argument `name` as an access key that has tables of its own; empty if it is absent.
  std::string AccessKey(const std::string& name);
};

std::string Rfc3339(absl::Time time);

}  // namespace dowser::server

#include "base/status_macros.h"
#include "server/control/calls.h"

namespace dowser::server::calls {
namespace {

// Whose data to replace, and with whose.
struct Target {
  std::string worker;  // If set, the others are not.
  Tenant into;
  Tenant from;

  bool IsOnlyWorkers() const {
    const auto is_lasting = [](const std::string& name) {
      return !name.empty() && !Workers::IsName(name);
    };
    return !worker.empty() ||
           (!into.empty() && !is_lasting(into.project) && !is_lasting(into.access_key));
  }
};

absl::StatusOr<Target> TargetOf(ControlCall& call) {
  Arguments& arguments = call.arguments;
  Target target{arguments.Text("worker")};
  if (target.worker.empty()) {
    target.into = {arguments.Text("project"), call.AccessKey("access_key")};
    target.from = {arguments.Text("from_project"), call.AccessKey("from_access_key")};
  }
  RETURN_IF_ERROR(arguments.Check());
  return target;
}

}  // namespace

Answer Reset(ControlCall& call) {
  const ControlledParts& parts = call.parts;
  ASSIGN_OR_RETURN(const Target target, TargetOf(call));
  const DataOptions& data = parts.options.data;
  if (!data.data_dir.empty() && !data.allow_reset && !target.IsOnlyWorkers()) {
    return call.ReplyText(
        409, "A reset would erase the data in --data-dir. To allow that, give --allow-reset.");
  }
  if (!target.worker.empty()) {
    RETURN_IF_ERROR(parts.workers.Reset(target.worker));
  } else {
    RETURN_IF_ERROR(parts.checkpoints.Reset(target.into, target.from));
    if (target.into.empty()) RETURN_IF_ERROR(parts.workers.ReleaseAllOutsideRuns());
  }
  return call.ReplyText(200, "Resetting...");
}

Answer ListCheckpoints(ControlCall& call) {
  const auto describe = [](const auto& entry) {
    return JsonText::Object({{"name", entry.first}, {"created", Rfc3339(entry.second.created)}});
  };
  return call.ReplyJson({{"checkpoints", JsonText::Array(call.parts.checkpoints.all(), describe)}});
}

Answer SaveCheckpoint(ControlCall& call) {
  const std::string worker = call.arguments.Text("worker");
  RETURN_IF_ERROR(call.arguments.Check());
  if (!worker.empty()) return call.ReplyDone(call.parts.workers.SaveCheckpoint(worker, call.name));
  return call.ReplyDone(call.parts.checkpoints.Save(call.name, call.parts.clock.Now()));
}

Answer DropCheckpoint(ControlCall& call) {
  RETURN_IF_ERROR(call.arguments.Check());
  return call.ReplyDone(call.parts.checkpoints.Drop(call.name));
}

Answer RestoreCheckpoint(ControlCall& call) {
  ASSIGN_OR_RETURN(const Target target, TargetOf(call));
  if (!target.worker.empty())
    return call.ReplyDone(call.parts.workers.RestoreCheckpoint(target.worker, call.name));
  return call.ReplyDone(call.parts.checkpoints.Restore(call.name, target.into, target.from));
}

}  // namespace dowser::server::calls

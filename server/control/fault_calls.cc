#include "base/status_macros.h"
#include "server/control/calls.h"
#include "server/control/fault_rules.h"

namespace dowser::server::calls {

Answer ListFaults(ControlCall& call) {
  return call.ReplyJson({{"faults", JsonText::Array(call.parts.faults.rules(), RuleJson)}});
}

Answer AddFault(ControlCall& call) {
  RETURN_IF_ERROR(AddFaultRule(call.arguments, call.parts.faults));
  return ListFaults(call);
}

Answer RemoveFault(ControlCall& call) {
  RETURN_IF_ERROR(call.arguments.Check());
  Faults& faults = call.parts.faults;
  const size_t before = faults.rules().size();
  faults.RemoveIf([&call](const FaultRule& rule) { return std::to_string(rule.id) == call.name; });
  if (faults.rules().size() == before) return absl::NotFoundError("There is no such fault rule.");
  return ListFaults(call);
}

// All rules, or those of one worker, project or access key.
Answer ClearFaults(ControlCall& call) {
  Arguments& arguments = call.arguments;
  const std::string worker = arguments.Text("worker");
  const Tenant tenant = worker.empty()
                            ? Tenant{arguments.Text("project"), arguments.Text("access_key")}
                            : Tenant{worker, worker};
  RETURN_IF_ERROR(arguments.Check());
  call.parts.faults.RemoveIf([&tenant](const FaultRule& rule) {
    const std::string& name = rule.api == Api::kDatastore ? tenant.project : tenant.access_key;
    return tenant.empty() || (!name.empty() && rule.tenant == name);
  });
  return ListFaults(call);
}

}  // namespace dowser::server::calls

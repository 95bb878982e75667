#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "server/control/calls.h"

namespace dowser::server::calls {

Answer NamePresentTest(ControlCall& call) {
  if (!call.arguments.Has("test")) call.arguments.Fail(R"("test" is needed, but may be empty.)");
  const std::string test = MakeOrigin("", call.arguments.TextOrEmpty("test")).test;
  std::vector<std::string> tenants;
  for (const char* argument : {"worker", "project", "access_key"}) {
    if (call.arguments.Has(argument)) tenants.push_back(call.arguments.Text(argument));
  }
  RETURN_IF_ERROR(call.arguments.Check());
  if (tenants.empty()) tenants.emplace_back();
  for (const std::string& tenant : tenants) call.parts.recording.tests().SetPresent(tenant, test);
  return call.ReplyDone(absl::OkStatus());
}

Answer NoteTestsRan(ControlCall& call) {
  const std::vector<std::string> tests = absl::StrSplit(call.arguments.TextOrEmpty("tests"), '\n');
  RETURN_IF_ERROR(call.arguments.Check());
  for (const std::string& test : tests)
    call.parts.recording.tests().NoteRan(MakeOrigin("", test).test);
  return call.ReplyDone(absl::OkStatus());
}

}  // namespace dowser::server::calls

#include "emulator/test_roll.h"

#include <utility>

#include "absl/time/clock.h"
#include "base/limits.h"
#include "base/views.h"

namespace dowser {

void TestRoll::SetPresent(const std::string& tenant, const std::string& test) {
  present_.erase(tenant);
  if (!test.empty() && present_.size() < limits::kWorkers) present_.emplace(tenant, test);
  NoteRan(test);
}

void TestRoll::NoteRan(const std::string& test) {
  if (test.empty() || run_.names.size() == limits::kTestsOfRun) return;
  if (run_.names.empty()) run_.since = absl::ToUnixMicros(absl::Now());
  run_.names.insert(test);
}

Origin TestRoll::Complete(Origin given, std::string_view tenant) {
  NoteRan(given.test);
  if (!given.test.empty() || present_.empty()) return given;
  auto found = present_.find(Absl(tenant));
  if (found == present_.end()) found = present_.find("");
  if (found != present_.end()) given.test = found->second;
  return given;
}

TestsRun TestRoll::Close() {
  present_.clear();
  return std::exchange(run_, {});
}

}  // namespace dowser

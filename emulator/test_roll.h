#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "suggest/origin.h"

namespace dowser {

struct TestsRun {
  int64_t since = 0;  // In microseconds since 1970.
  absl::flat_hash_set<std::string> names;
};

// Which tests have run, and which are running for clients that cannot say so in each request.
class TestRoll {
 public:
  // `tenant` is a project or an access key, or empty for all. An empty `test` ends the last one.
  void SetPresent(const std::string& tenant, const std::string& test);

  void NoteRan(const std::string& test);

  // The origin that a request gave, with the tenant's present test if it named none.
  Origin Complete(Origin given, std::string_view tenant);

  // Ends a run, and returns its tests.
  TestsRun Close();

 private:
  absl::flat_hash_map<std::string, std::string> present_;
  TestsRun run_;
};

}  // namespace dowser

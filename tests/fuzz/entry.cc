// One libFuzzer program for all targets. FUZZ_TARGET names the one to run.

#include <cstdint>
#include <cstdlib>

#include "absl/strings/str_format.h"
#include "base/os/process.h"
#include "tests/fuzz/targets.h"

namespace dowser::fuzz {

void Require(bool holds, std::string_view otherwise) {
  if (holds) return;
  absl::FPrintF(stderr, "%s\n", otherwise);
  std::abort();
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto kTarget = [] {
    Targets targets = RequestTargets();
    targets.merge(FileTargets());
    return targets[os::FirstSet({"FUZZ_TARGET"})];
  }();
  Require(kTarget != nullptr, "FUZZ_TARGET names no target");
  kTarget({reinterpret_cast<const char*>(data), size});
  return 0;
}

}  // namespace dowser::fuzz

#pragma once

#include <string_view>

#include "absl/container/flat_hash_map.h"

namespace dowser::fuzz {

using Targets = absl::flat_hash_map<std::string, void (*)(std::string_view input)>;

Targets RequestTargets();
Targets FileTargets();

// Ends the run, so that libFuzzer keeps the input.
void Require(bool holds, std::string_view otherwise);

}  // namespace dowser::fuzz

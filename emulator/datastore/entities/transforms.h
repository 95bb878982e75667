#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "emulator/datastore/entities/keys.h"
#include "emulator/datastore/messages.h"

namespace dowser::datastore {

// Changes `entity` and returns the transform's result. `now` is the commit's time in microseconds.
absl::StatusOr<api::Value> ApplyTransform(const api::PropertyTransform& transform,
                                          const Scope& scope, int64_t now, api::Entity& entity);

}  // namespace dowser::datastore

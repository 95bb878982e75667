#pragma once

// Entities in App Engine's form, which managed exports keep. It has fewer types than v1, and tells
// them apart by a property's "meaning".

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "emulator/datastore/messages.h"

namespace dowser::persistence {

std::string ToManagedEntity(const datastore::api::Entity& entity);
absl::Status FromManagedEntity(std::string_view bytes, datastore::api::Entity& entity);

}  // namespace dowser::persistence

#pragma once

// Checks values and entities as production does, and writes them in one canonical wire format:
// properties by name, indexed array elements before excluded ones, timestamps in whole
// microseconds, keys with their project, and no unknown fields. Equal entities get equal bytes.

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "emulator/datastore/entities/given.h"
#include "emulator/datastore/entities/keys.h"
#include "emulator/datastore/messages.h"

namespace dowser::datastore {

// Overwrites `out`. REQUIRES: the entity has a key, which has passed CheckKey.
absl::Status EncodeEntity(const GivenValue& entity, const Scope& scope, std::string& out);
absl::StatusOr<std::string> EncodeEntity(const api::Entity& entity, const Scope& scope);

// A value that a query compares `property` with.
absl::StatusOr<std::string> EncodeOperand(const api::Value& value, std::string_view property,
                                          const Scope& scope);

absl::Status CheckVector(const api::Value& value);

// Parses as deeply nested a message as a valid entity can make. False if it is malformed.
bool ParseMessage(std::string_view bytes, google::protobuf::MessageLite& message);

}  // namespace dowser::datastore

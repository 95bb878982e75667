#pragma once

// Protobuf's JSON mapping, straight between JSON text and wire format. Protobuf's own converter
// takes several times as long as all the rest of a request. It is still used for the well-known
// types that only rare messages have.

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace google::protobuf {
class Descriptor;
}

namespace dowser::datastore {

// Overwrites `json`. The error says what is wrong with it.
absl::StatusOr<std::string> JsonToWire(const google::protobuf::Descriptor& type, std::string& json);

// REQUIRES: `message` is well formed, and the elements of each repeated field are next to each
// other.
std::string WireToJson(const google::protobuf::Descriptor& type, std::string_view message);

}  // namespace dowser::datastore

#pragma once

#include <deque>
#include <string>

#include "absl/status/status.h"
#include "emulator/datastore/entities/given.h"

namespace dowser::datastore {

// Reads entities in Datastore's JSON as a request does, but without making messages of them.
// Reusing one for many entities saves allocations.
class EntityJsonReader {
 public:
  // The entity views this reader, until its next call.
  absl::Status operator()(std::string_view json, DecodedEntity& entity);

 private:
  class Builder;

  std::string json_;
  std::string wire_;
  std::deque<std::string> blobs_;
};

}  // namespace dowser::datastore

#pragma once

// Paths into embedded entities, as masks and transforms write them: `a.b`, with `\.` and `\\`.

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "emulator/datastore/messages.h"
#include "emulator/store/record.h"

namespace dowser::datastore {

using PropertyPath = std::vector<std::string>;

absl::StatusOr<PropertyPath> ParsePropertyPath(std::string_view text);

// The value at `path`, made along with the entities above it where they are missing.
api::Value& ValueAt(api::Entity& entity, const PropertyPath& path);

class PropertyMask {
 public:
  static absl::StatusOr<PropertyMask> Parse(const api::PropertyMask& mask);

  // Makes the masked properties of `target` as they are in `source`, deleting those it lacks.
  absl::Status Overwrite(const api::Entity& source, api::Entity& target) const;

  // The row's EntityResult with only the masked properties.
  api::EntityResult Trim(const store::Record& row) const;

 private:
  std::vector<PropertyPath> paths_;
};

}  // namespace dowser::datastore

#include "observe/datastore/records.h"

#include <array>

namespace dowser::observe {

const std::string& PropertyRecord::TypeCounter(size_t type) {
  static const auto kNames = [] {
    std::array<std::string, datastore::kValueTypeNames.size()> names;
    for (size_t i = 0; i < names.size(); ++i)
      names[i].append("type_").append(datastore::kValueTypeNames[i]);
    return names;
  }();
  return kNames[type];
}

}  // namespace dowser::observe

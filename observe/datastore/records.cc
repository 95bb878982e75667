#include "observe/datastore/records.h"

namespace dowser::observe {

const PropertyRecord::TypeNames& PropertyRecord::TypeCounters() {
  static const auto kNames = [] {
    TypeNames names;
    for (size_t i = 0; i < names.size(); ++i)
      names[i].append("type_").append(datastore::kValueTypeNames[i]);
    return names;
  }();
  return kNames;
}

}  // namespace dowser::observe

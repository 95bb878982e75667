#pragma once

// The test frameworks' packages give each worker a project and an access key of its own. Their data
// lasts for one run: it is not kept in a data directory, nor exported unless it is asked for by
// name.

#include <string_view>

namespace dowser {

// Of a project or an access key.
inline bool IsWorker(std::string_view name) { return name.starts_with("dowser-worker-"); }

inline bool IsWorkersDatabase(std::string_view store_name) {
  return IsWorker(store_name.substr(store_name.rfind('/') + 1));
}

}  // namespace dowser

#include "emulator/datastore/projects.h"

namespace dowser::datastore {
namespace {

constexpr std::string_view kStorePrefix = "datastore/";

}  // namespace

std::string StoreNameOf(std::string_view project) {
  return std::string(kStorePrefix).append(project);
}

std::string_view ProjectOf(std::string_view store_name) {
  return store_name.starts_with(kStorePrefix) ? store_name.substr(kStorePrefix.size())
                                              : std::string_view();
}

}  // namespace dowser::datastore

#pragma once

// Where tables lie in the store. All callers share one account, unless access keys are isolated.

#include <string>
#include <string_view>

#include "emulator/dynamodb/tables/table.h"
#include "emulator/store/store.h"

namespace dowser::dynamodb {

// The test frameworks' packages give such a key to each worker. It is always isolated.
inline bool IsWorkerKey(std::string_view access_key) {
  return access_key.starts_with("dowser-worker-");
}

// With an empty access key, the shared account's.
inline std::string StoreNameOf(std::string_view access_key) {
  return access_key.empty() ? "dynamodb/" + std::string(kAccountId)
                            : "dynamodb/key/" + std::string(access_key);
}

// An access key that has no tables of its own starts with a copy of the shared ones.
inline store::Database AccountIn(const store::Databases& data, std::string_view access_key) {
  auto found = data.find(StoreNameOf(access_key));
  if (found == data.end()) found = data.find(StoreNameOf(""));
  return found == data.end() ? store::Database() : found->second;
}

}  // namespace dowser::dynamodb

#pragma once

// Where tables lie in the store: in the shared account, or in that of one access key.

#include <string>
#include <string_view>
#include <vector>

#include "emulator/dynamodb/tables/table.h"
#include "emulator/store/store.h"

namespace dowser::dynamodb {

inline constexpr std::string_view kKeyAccountPrefix = "dynamodb/key/";

// With an empty access key, the shared account's.
inline std::string StoreNameOf(std::string_view access_key) {
  return access_key.empty() ? "dynamodb/" + std::string(kAccountId)
                            : std::string(kKeyAccountPrefix).append(access_key);
}

// An access key that has no tables of its own starts with a copy of the shared ones.
inline store::Database AccountIn(const store::Databases& data, std::string_view access_key) {
  auto found = data.find(StoreNameOf(access_key));
  if (found == data.end()) found = data.find(StoreNameOf(""));
  return found == data.end() ? store::Database() : found->second;
}

// Those that have tables of their own.
inline std::vector<std::string> IsolatedKeys(const store::Databases& data) {
  std::vector<std::string> keys;
  for (const auto& [name, database] : data) {
    if (name.starts_with(kKeyAccountPrefix)) keys.push_back(name.substr(kKeyAccountPrefix.size()));
  }
  return keys;
}

// An empty database would count as absent, so an access key's own has one row that says it is
// there.
inline store::Database AsOwnAccount(store::Database tables) {
  tables.Apply({"$account", nullptr, store::Record::Row("own", "")});
  return tables;
}

}  // namespace dowser::dynamodb

#include "emulator/store/store.h"

#include "suggest/status_macros.h"

namespace dowser::store {

const Database& Store::Read(std::string_view database) const {
  const auto found = databases_.find(database);
  return found == databases_.end() ? empty_ : found->second;
}

absl::Status Store::Commit(std::string_view database, std::span<const Change> changes) {
  if (changes.empty()) return absl::OkStatus();
  if (sink_) RETURN_IF_ERROR(sink_(database, changes));
  auto found = databases_.find(database);
  if (found == databases_.end()) found = databases_.emplace(database, Database()).first;
  for (const Change& change : changes) found->second.Apply(change);
  return absl::OkStatus();
}

}  // namespace dowser::store

#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/time/time.h"
#include "emulator/dynamodb/limits.h"

namespace dowser::dynamodb {

// The transactions of the last ten minutes, by their ClientRequestToken.
class Tokens {
 public:
  struct Transaction {
    std::string token;
    size_t request_hash;
    absl::Time time;
    std::vector<size_t> item_bytes;  // For each action: a replay is charged for reading them.
  };

  // Null if absent. Valid until the next call.
  const Transaction* Find(std::string_view token, absl::Time now) {
    while (!oldest_first_.empty() && (oldest_first_.size() > limits::kRememberedTokens ||
                                      now - oldest_first_.front().time >= limits::kTokenLifetime)) {
      by_token_.erase(oldest_first_.front().token);
      oldest_first_.pop_front();
    }
    const auto found = by_token_.find(token);
    return found == by_token_.end() ? nullptr : found->second;
  }

  // REQUIRES: Find has just found none.
  void Add(Transaction transaction) {
    const Transaction& added = oldest_first_.emplace_back(std::move(transaction));
    by_token_.emplace(added.token, &added);
  }

 private:
  std::deque<Transaction> oldest_first_;
  absl::flat_hash_map<std::string_view, const Transaction*> by_token_;
};

}  // namespace dowser::dynamodb

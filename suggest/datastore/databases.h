#pragma once

#include <map>
#include <set>
#include <string>

#include "suggest/datastore/production.h"

namespace dowser::datastore {

// Which of a project's databases hold which kinds, and so need their indexes. As in the API, the
// empty name stands for `(default)`.
class Databases {
 public:
  using Names = std::set<std::string>;

  Databases() = default;
  // Every kind is in each of `names`.
  explicit Databases(Names names) : all_(std::move(names)) {}

  void Add(const std::string& kind, const std::string& database) {
    by_kind_[kind].insert(database);
    all_.insert(database);
  }

  // Never empty.
  Names All() const { return all_.empty() ? Names{""} : all_; }

  // A kind that was never seen may be in any of them.
  Names Of(const std::string& kind) const {
    const auto found = by_kind_.find(kind);
    return found == by_kind_.end() ? All() : found->second;
  }

  // Those of which production's list of indexes is at hand.
  Deployments deployed;

 private:
  std::map<std::string, Names> by_kind_;
  Names all_;
};

}  // namespace dowser::datastore

#pragma once

// What production says of its own indexes.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "suggest/datastore/index.h"
#include "suggest/provenance.h"

namespace dowser::datastore {

// From Datastore's statistics. Times are in seconds since 1970.
struct IndexUsage {
  int64_t bytes = 0;
  int64_t entries = 0;
  int64_t tracked_since = 0;  // 0 if its use is not tracked.
  int64_t last_used = 0;      // 0 if it was not used since then.
  Provenance source;

  int64_t DaysIdle() const;
  // Whether it has gone unused for long enough to be removed.
  bool IsIdle(int64_t idle_days) const;
};

enum class IndexState { kReady, kBuilding, kBroken };

struct DeployedIndex {
  std::string id;  // May be empty.
  IndexState state = IndexState::kReady;
  std::optional<IndexUsage> usage;
};

// All the composite indexes of one database, by AsDeployed().
struct Deployment {
  std::map<Index, DeployedIndex> indexes;
  Provenance source;

  // Null if it is not deployed.
  const DeployedIndex* Find(const Index& index) const;
};

using Deployments = std::map<std::string, Deployment>;  // By database; the default has no name.

// By kind and property.
using BuiltInUsage = std::map<std::pair<std::string, std::string>, IndexUsage>;

// Whether production has figures for the index that do not show it idle, in any database.
bool MayBeInUse(const Deployments& deployments, const Index& index, int64_t idle_days);

// "1.5 GiB, about $0.27 a month".
std::string StorageCost(int64_t bytes);

}  // namespace dowser::datastore

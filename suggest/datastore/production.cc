#include "suggest/datastore/production.h"

#include <algorithm>

#include "absl/strings/str_format.h"

namespace dowser::datastore {

int64_t IndexUsage::DaysIdle() const {
  constexpr int64_t kDay = int64_t{24} * 3600;
  const int64_t since = std::max(tracked_since, last_used);
  return since == 0 ? 0 : std::max<int64_t>(source.as_of - since, 0) / kDay;
}

bool IndexUsage::IsIdle(int64_t idle_days) const {
  // An index that was ever used may be that of a yearly job.
  constexpr int64_t kOverAYear = 400;
  return DaysIdle() >= (last_used == 0 ? idle_days : std::max(idle_days, kOverAYear));
}

const DeployedIndex* Deployment::Find(const Index& index) const {
  const auto found = indexes.find(AsDeployed(index));
  return found == indexes.end() ? nullptr : &found->second;
}

bool MayBeInUse(const Deployments& deployments, const Index& index, int64_t idle_days) {
  return std::ranges::any_of(deployments, [&](const auto& entry) {
    const DeployedIndex* deployed = entry.second.Find(index);
    return deployed != nullptr && deployed->usage && !deployed->usage->IsIdle(idle_days);
  });
}

std::string StorageCost(int64_t bytes) {
  constexpr double kDollarsPerGibMonth = 0.18;  // In the multi-regions nam5 and eur3.
  const double gib = static_cast<double>(bytes) / (1 << 30);
  const std::string size =
      gib < 1 ? absl::StrFormat("%.1f MiB", gib * 1024) : absl::StrFormat("%.1f GiB", gib);
  return absl::StrFormat("%s, about $%.2f a month", size, gib * kDollarsPerGibMonth);
}

}  // namespace dowser::datastore

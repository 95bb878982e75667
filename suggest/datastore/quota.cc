#include "suggest/datastore/quota.h"

#include <set>

#include "absl/strings/str_format.h"
#include "base/text.h"

namespace dowser::datastore {

int64_t CountAgainstQuota(std::span<const Index> indexes) {
  std::set<Index> different;
  for (const Index& index : indexes) different.insert(AsDeployed(index));
  return std::ssize(different);
}

std::optional<std::string> QuotaWarning(std::span<const Index> indexes, int64_t quota) {
  const int64_t count = CountAgainstQuota(indexes);
  if (count < quota) return std::nullopt;
  return absl::StrFormat("warning: the index file has %s, which %s the database's quota of %d; %s",
                         Counted(count, "index", "indexes"), count > quota ? "exceeds" : "fills",
                         quota, kQuotaAdvice);
}

}  // namespace dowser::datastore

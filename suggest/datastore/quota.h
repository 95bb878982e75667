#pragma once

// A database's quota of composite indexes.

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "suggest/datastore/index.h"

namespace dowser::datastore {

inline constexpr char kQuotaAdvice[] =
    "see what `dowser suggest --minimal` saves; with billing enabled, set `index-quota: 1000` in "
    "dowser.yaml";

// How many of `indexes` count against it: repeats do not.
int64_t CountAgainstQuota(std::span<const Index> indexes);

// A message for the end of a summary, if `indexes` fill the quota or exceed it.
std::optional<std::string> QuotaWarning(std::span<const Index> indexes, int64_t quota);

}  // namespace dowser::datastore

#pragma once

#include <vector>

#include "suggest/datastore/findings/reporter.h"

namespace dowser::datastore {

void FindUndeployable(Reporter& reporter);
void FindOverQuota(Reporter& reporter);
void FindMissing(Reporter& reporter);
void FindMissingInSource(Reporter& reporter);

// Exploding and redundant indexes. Marks, for each declared index, whether their fixes rely on it.
std::vector<bool> FindReplaceable(Reporter& reporter);

// Passes over the indexes marked in `successors`.
void FindUnused(Reporter& reporter, const std::vector<bool>& successors);

// In what was written, and how it was queried.
void FindDataFaults(Reporter& reporter);

}  // namespace dowser::datastore

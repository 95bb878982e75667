#pragma once

#include <vector>

#include "suggest/datastore/findings/reporter.h"

namespace dowser::datastore {

void FindUndeployable(Reporter& reporter);
void FindOverQuota(Reporter& reporter);
void FindMissing(Reporter& reporter);
void FindMissingInSource(Reporter& reporter);

// Where production's indexes differ from the declared ones.
void FindUndeployed(Reporter& reporter);

// Judges by production's figures the indexes that have them, and marks those in `settled`.
void FindIdle(Reporter& reporter, std::vector<bool>& settled);

// Exploding and redundant indexes. Marks, for each declared index, whether their fixes rely on it.
std::vector<bool> FindReplaceable(Reporter& reporter);

// Passes over the indexes marked in `settled`.
void FindUnused(Reporter& reporter, const std::vector<bool>& settled);

// In what was written, and how it was queried.
void FindDataFaults(Reporter& reporter);

}  // namespace dowser::datastore

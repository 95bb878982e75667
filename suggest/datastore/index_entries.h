#pragma once

// Production's arithmetic of index entries.

#include <cstdint>

#include "suggest/datastore/index.h"
#include "suggest/datastore/write_shape.h"

namespace dowser::datastore {

// Both saturate far above any limit instead of overflowing.
struct IndexEntries {
  uint64_t count = 0;
  uint64_t bytes = 0;
};

// What `entity` adds to `index`. REQUIRES: they are of the same kind.
IndexEntries CountEntries(const Index& index, const WriteShape& entity);

}  // namespace dowser::datastore

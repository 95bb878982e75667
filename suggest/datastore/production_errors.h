#pragma once

#include <string_view>
#include <vector>

#include "suggest/datastore/index.h"

namespace dowser::datastore {

struct ProductionErrors {
  std::vector<Index> indexes;
  std::vector<int> lines_without_index;  // Of messages that were cut short, or hold only a link.
};

// Finds the `no matching index found` messages in any text log: with real line breaks and perhaps a
// prefix on each line, with escaped ones as in JSON, or flattened to one line.
ProductionErrors ReadProductionErrors(std::string_view log);

}  // namespace dowser::datastore

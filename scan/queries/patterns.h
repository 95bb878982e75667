#pragma once

#include <string>
#include <vector>

#include "suggest/datastore/query_shape.h"

namespace dowser::scan {

// GQL with optional parts, and the shapes that it stands for.
struct Pattern {
  std::string gql;
  std::vector<datastore::QueryShape> forms;
};

// A few patterns that together stand for exactly `forms`.
std::vector<Pattern> PatternsOf(const std::vector<datastore::QueryShape>& forms);

}  // namespace dowser::scan

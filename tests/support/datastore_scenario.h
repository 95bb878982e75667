#pragma once

#include <string>
#include <vector>

#include "suggest/datastore/workload.h"
#include "suggest/index_file/index_document.h"
#include "tests/support/datastore_notation.h"

namespace dowser::datastore {

inline IndexDocument DocumentOf(const std::vector<Index>& indexes) {
  return Edited(NewIndexDocument("index.yaml"), {.add = indexes}).value();
}

// `queries` is in the notation of Shape(), with ";" between them.
inline Workload WorkloadOf(const std::string& queries, const ArrayLengths& arrays = {}) {
  Workload workload{.runs = 1};
  for (const std::string& query : Words(queries, ';')) workload.queries[Shape(query)].count = 1;
  if (!arrays.empty()) workload.kinds["K"].sizes.arrays = {arrays};
  return workload;
}

}  // namespace dowser::datastore

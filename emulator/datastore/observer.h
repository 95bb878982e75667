#pragma once

#include <cstdint>
#include <string_view>

#include "suggest/datastore/query_shape.h"
#include "suggest/datastore/write_shape.h"
#include "suggest/origin.h"

namespace dowser::datastore {

// What became of one request for a query.
struct QueryUsage {
  std::string_view database;  // Empty for the default one.
  bool refused = false;       // For want of an index.
  int64_t offset = 0;         // As requested.
  int64_t entries_read = 0;
  int64_t results = 0;
  int64_t billed_reads = 0;  // In production.
};

// Is told what the service does for observed callers, before they are. It decides nothing.
class Observer {
 public:
  virtual ~Observer() = default;

  // Called once for each request with a valid query, whether or not it succeeds.
  virtual void QueryAsked(const QueryShape& shape, const QueryUsage& usage,
                          const Origin& origin) = 0;

  // Called for each entity of a commit that succeeds.
  virtual void EntityWritten(const WriteShape& entity, const Origin& origin) = 0;
};

}  // namespace dowser::datastore

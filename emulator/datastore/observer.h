#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "suggest/datastore/index.h"
#include "suggest/datastore/index_rules.h"
#include "suggest/datastore/query_shape.h"
#include "suggest/datastore/write_shape.h"

namespace dowser::datastore {

using DeclaredIndexes = std::shared_ptr<const std::vector<Index>>;

struct Admission {
  DeclaredIndexes declared;  // The list that `plan.used` points into.
  Plan plan;
  bool refused = false;  // The query must fail for want of `plan.missing`.
};

// What answering one request took.
struct QueryUsage {
  int64_t offset = 0;  // As requested.
  int64_t entries_read = 0;
  int64_t results = 0;
};

// The Datastore service's link to the index file and the shape log.
class Observer {
 public:
  virtual ~Observer() = default;

  // The indexes in force now: the same pointer for as long as they are unchanged.
  virtual DeclaredIndexes Declared() = 0;

  // For the admin API: both change the index file.
  virtual absl::Status Declare(const Index& index) = 0;
  virtual absl::Status Withdraw(const Index& index) = 0;

  // Called before a query runs; may declare the indexes it lacks. Valid until the next call.
  // A query that is `retried` after a wait has been counted already.
  virtual const Admission& AdmitQuery(const QueryShape& shape, bool retried) = 0;

  // Called after the query that was last admitted has been answered.
  virtual void QueryAnswered(const QueryUsage& usage) = 0;

  // Called for each entity of a commit that succeeds.
  virtual void EntityWritten(const WriteShape& entity) = 0;
};

}  // namespace dowser::datastore

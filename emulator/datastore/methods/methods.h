#pragma once

// The methods of google.datastore.v1.Datastore. Each may change its request.

#include "absl/status/status.h"
#include "emulator/datastore/messages.h"
#include "emulator/datastore/methods/call.h"

namespace dowser::datastore {

absl::Status Lookup(Call& call, api::LookupRequest& request);
absl::Status RunQuery(Call& call, api::RunQueryRequest& request);
absl::Status RunAggregationQuery(Call& call, api::RunAggregationQueryRequest& request);
absl::Status BeginTransaction(Call& call, api::BeginTransactionRequest& request);
absl::Status Commit(Call& call, api::CommitRequest& request);
absl::Status Rollback(Call& call, api::RollbackRequest& request);
absl::Status AllocateIds(Call& call, api::AllocateIdsRequest& request);
absl::Status ReserveIds(Call& call, api::ReserveIdsRequest& request);

}  // namespace dowser::datastore
